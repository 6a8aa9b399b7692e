/** The kernel files and headers that are open. */
import { documentWithId } from './selectors.js';
import { follow, getState, newId, setState, type KernelDocument, type Workbench } from './store.js';

export function changeDocument(id: number, change: Partial<KernelDocument>): void {
  setState(({ documents }) => ({
    documents: documents.map((each) => (each.id === id ? { ...each, ...change } : each)),
  }));
}

/** It has no tab until it is shown. */
export function createDocument(
  text: string,
  origin: Pick<KernelDocument, 'name' | 'trusted'> & Partial<KernelDocument>,
): KernelDocument {
  const document = { id: newId(), text, savedText: text, open: false, ...origin };
  setState(({ documents }) => ({ documents: [...documents, document] }));
  return document;
}

export function showDocument(id: number): void {
  if (!documentWithId(getState(), id).open) changeDocument(id, { open: true });
  if (getState().document !== id) setState({ document: id, probed: undefined });
}

export function dropDocuments(isDropped: (document: KernelDocument) => boolean): void {
  setState(({ documents }) => ({ documents: documents.filter((each) => !isDropped(each)) }));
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
