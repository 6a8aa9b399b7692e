/** Opens what was open the last time, and keeps a copy of unsaved work for after a kill or a power cut. */
import type { Recovery, Session } from '../../common/session.js';
import { bridge } from '../bridge.js';
import { changeDocument, createDocument, dropDocuments, onTextChanged, replaceText } from '../editor/documents.js';
import { showFindings, showNotice } from '../notices.js';
import { selectDocument } from '../passes/selection.js';
import { activeDocument, isInSteps, useWorkbench, type Workbench } from '../store.js';
import { openPaths } from './open.js';
import { reloadDocument, reloadProject } from './outside-changes.js';
import { useRecent } from './recent.js';
import { mayDiscardAll } from './saving.js';
import { isAnyUnsaved, onWorkChanged, projectOf, replaceWork } from './work.js';

/** The most typing that a kill can cost. */
const KEEP_AFTER_MS = 500;

const { getState } = useWorkbench;

function recoveryOf(state: Workbench): Recovery {
  const { documents, steps, project } = state;
  const placeOf = (id: number) => documents.findIndex((each) => each.id === id);
  return {
    documents: documents.map(({ name, path, library, model, savedText, open }) => {
      return { name, path, library, text: model.getValue(), savedText, open };
    }),
    active: placeOf(state.document),
    sources: steps.map(({ document }) => placeOf(document)),
    work: projectOf(state),
    project: project && { path: project.path, saved: project.saved, diskText: project.diskText },
  };
}

/** The tab in front comes last, so that it is in front again. */
function openPathsOf(state: Workbench): string[] {
  const { project, documents, input } = state;
  const tabs = [...documents.filter(({ open }) => open), activeDocument(state)];
  const picture = !project?.path && input?.ref.kind === 'file' && !input.ref.raw ? input.ref : undefined;
  return [project, ...tabs, picture].flatMap((each) => each?.path ?? []);
}

async function recover({ documents: kept, active, sources, work, project }: Recovery): Promise<void> {
  // It may be this very text that took the machine down, so it waits for Run.
  const documents = kept.map(({ text, savedText, open, ...origin }) => {
    const document = createDocument(savedText, { ...origin, trusted: false });
    replaceText(document, text);
    changeDocument(document.id, { open });
    return document;
  });
  await replaceWork({ work, sources: sources.map((place) => documents[place]!), others: documents, project });
  selectDocument(documents[active]!.id);
  await Promise.all([...documents.map(({ id }) => reloadDocument(id)), reloadProject()]);
  showNotice('Your unsaved work from the last time is back.');
}

let timer: number | undefined;
let lastWrite: Promise<unknown> = Promise.resolve();
let lastWritten = '';
let hasFailed = false;
/** Until the last session has been read, and once the window is closing, nothing may replace it. */
let isKept = false;

function write(recovery: Recovery | undefined): Promise<unknown> {
  const session: Session = { recent: useRecent.getState().paths, reopen: openPathsOf(getState()), recovery };
  return (lastWrite = lastWrite.then(async () => {
    const text = JSON.stringify(session);
    if (text === lastWritten) return;
    const written = await bridge.writeSession(session);
    if (written.ok) lastWritten = text;
    if (!written.ok && !hasFailed && recovery) {
      const fix = 'Unsaved work will not come back after a crash: save it yourself.';
      showFindings(written.findings.map((finding) => ({ ...finding, severity: 'warning', fix })));
    }
    hasFailed = !written.ok && recovery !== undefined;
  }));
}

function keepSoon(): void {
  if (!isKept) return;
  timer ??= setTimeout(() => {
    timer = undefined;
    if (isKept) void write(isAnyUnsaved(getState()) ? recoveryOf(getState()) : undefined);
  }, KEEP_AFTER_MS);
}

/** Files from the command line take the place of the last session's, unless that has unsaved work. */
export async function resumeSession(files: string[]): Promise<void> {
  const example = getState().document;
  const { recent, reopen, recovery } = await bridge.readSession();
  if (recovery) await recover(recovery);
  else if (!files.length) await openPaths(reopen);
  useRecent.setState({ paths: recent });
  isKept = true;
  await openPaths(files);
  const state = getState();
  if (state.document !== example && !isInSteps(state, example)) {
    dropDocuments(({ id, unsaved }) => id === example && !unsaved);
  }
  await bridge.guardClosing();
}

async function close(): Promise<void> {
  if (!(await mayDiscardAll())) return;
  isKept = false;
  await write(undefined).finally(() => bridge.close());
}

export function guardUnsavedWork(): void {
  onWorkChanged(keepSoon);
  onTextChanged(keepSoon);
  useRecent.subscribe(keepSoon);
  window.kernelscope.onEvent((event) => {
    if (event.kind === 'close-asked') void close();
    if (event.kind === 'open-asked') void openPaths(event.paths);
  });
}
