/** The kernel files and headers that are open. */
import { follow } from '../follow.js';
import { activeDocument, documentWithId, useWorkbench, type KernelDocument, type Workbench } from '../store.js';
import { editor, Uri } from './monaco.js';
import { registerOpenCl } from './opencl/language.js';

export const LANGUAGE = registerOpenCl();

const { getState, setState } = useWorkbench;

const textListeners: ((id: number) => void)[] = [];
let lastId = 0;

export const onTextChanged = (listener: (id: number) => void): void => void textListeners.push(listener);

export const activeModel = (): editor.ITextModel => activeDocument(getState()).model;

export function changeDocument(id: number, change: Partial<KernelDocument>): void {
  const merged = { ...documentWithId(getState(), id), ...change };
  // Once its file is gone, the editor has the only copy.
  const changed = {
    ...merged,
    unsaved: merged.model.getValue() !== (merged.disk === 'missing' ? '' : merged.savedText),
  };
  setState(({ documents }) => ({ documents: documents.map((each) => (each.id === id ? changed : each)) }));
}

/** A model makes mixed line endings all alike, so a text from disk is compared with its own in that form. */
export function asInModel(text: string): string {
  const scratch = editor.createModel(text);
  const value = scratch.getValue();
  scratch.dispose();
  return value;
}

type Origin = Pick<KernelDocument, 'name' | 'path' | 'library' | 'trusted' | 'disk'>;

/** It has no tab until it is shown. */
export function createDocument(text: string, origin: Origin): KernelDocument {
  const id = ++lastId;
  // Monaco heads a problem with the last part of the address.
  const model = editor.createModel(text, LANGUAGE, Uri.from({ scheme: 'inmemory', path: `/${id}/${origin.name}` }));
  model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
  model.onDidChangeContent(() => {
    const { savedText, unsaved } = documentWithId(getState(), id);
    if (unsaved === (model.getValue() === savedText)) changeDocument(id, {});
    for (const listener of textListeners) listener(id);
  });
  const document = { id, model, savedText: model.getValue(), unsaved: false, open: false, ...origin };
  setState(({ documents }) => ({ documents: [...documents, document] }));
  return document;
}

/** An edit like any other, so that undo brings the old text back. */
export function replaceText({ model }: KernelDocument, text: string): void {
  if (model.getValue() === text) return;
  model.pushStackElement();
  model.pushEOL(text.includes('\r\n') ? editor.EndOfLineSequence.CRLF : editor.EndOfLineSequence.LF);
  model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
  model.pushStackElement();
}

export function showDocument(id: number): void {
  if (!documentWithId(getState(), id).open) changeDocument(id, { open: true });
  setState({ document: id });
}

export function dropDocuments(isDropped: (document: KernelDocument) => boolean): void {
  const dropped = getState().documents.filter(isDropped);
  setState(({ documents }) => ({ documents: documents.filter((each) => !dropped.includes(each)) }));
  for (const { model } of dropped) model.dispose();
}

/** Whether the newest report's lines and columns hold for its text. A header is read from disk. */
export function isReported({ id, model, unsaved }: KernelDocument): boolean {
  const asked = getState().reportSteps.find(({ document }) => document === id);
  return asked ? asked.source === model.getValue() : !unsaved;
}

const untrusted = (state: Workbench): KernelDocument[] =>
  state.steps.map(({ document }) => documentWithId(state, document)).filter(({ trusted }) => !trusted);

/** The user has asked for a run, so these sources may from now on run on each change. */
export function trustSteps(): void {
  for (const { id } of untrusted(getState())) changeDocument(id, { trusted: true });
}

follow(
  ({ steps, documents }) => [steps, documents],
  (state) => {
    const trusted = untrusted(state).length === 0;
    if (trusted !== state.trusted) setState({ trusted });
  },
);
