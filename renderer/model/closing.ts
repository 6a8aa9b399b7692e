import { changeDocument, createDocument, dropDocuments } from './documents.js';
import { newDocument } from './kernels.js';
import { replaceProject } from './open-project.js';
import { mayDiscard, mayDiscardAll } from './saving.js';
import { returnToPipeline, selectDocument } from './selection.js';
import { documentWithId, isHeader, isInPipeline, isPipeline, pipelineOf } from './selectors.js';
import { getState, type Workbench } from './store.js';
import { BLANK_KERNEL } from './templates.js';

function isNeeded({ steps, history, parked }: Workbench, id: number): boolean {
  const entries = [history, parked?.history].flatMap((each) => (each ? [...each.past, ...each.future] : []));
  return [{ steps }, parked, ...entries].some((each) => each?.steps.some(({ document }) => document === id));
}

/** Without asking. A pass's source stays in the pipeline without its tab. */
export function removeTab(id: number): void {
  const state = getState();
  const tabs = state.documents.filter(({ open }) => open);
  const at = tabs.findIndex((each) => each.id === id);
  const others = [...tabs.slice(at + 1), ...tabs.slice(0, at).reverse()];
  if (isPipeline(state)) {
    const next = others[0]?.id ?? pipelineOf(state).find(({ document }) => document !== id)?.document;
    if (next === undefined) return;
    if (state.steps[0]!.document === id) returnToPipeline();
    if (state.document === id) selectDocument(next);
  } else if (isInPipeline(state, id) || state.document === id) {
    const running = others.find((each) => isInPipeline(state, each.id)) ?? others.find(({ name }) => !isHeader(name));
    selectDocument((running ?? newDocument(BLANK_KERNEL, 'untitled.cl')).id);
  }
  changeDocument(id, { open: false, parked: undefined });
  dropDocuments((each) => !each.open && !isNeeded(getState(), each.id));
}

export async function closeTab(id: number): Promise<void> {
  const closed = documentWithId(getState(), id);
  // The text of a pass that has no file goes only with the pass.
  if (closed.path || !isPipeline(getState()) || !isInPipeline(getState(), id)) {
    if (!(await mayDiscard([closed]))) return;
    changeDocument(id, { text: documentWithId(getState(), id).savedText });
  }
  removeTab(id);
}

export async function closeAll(): Promise<void> {
  if (!(await mayDiscardAll())) return;
  const blank = createDocument(BLANK_KERNEL, { name: 'untitled.cl', trusted: true });
  await replaceProject({ contents: { version: 2, steps: [{ name: 'untitled' }] }, sources: [blank] });
}
