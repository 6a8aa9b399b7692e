import { changeDocument, createDocument, dropDocuments, replaceText } from '../editor/documents.js';
import { isInHistory } from '../passes/history.js';
import { isHeader, selectDocument } from '../passes/selection.js';
import { documentWithId, isInSteps, isPipeline, useWorkbench } from '../store.js';
import { BLANK_KERNEL } from './examples.js';
import { newDocument } from './kernel.js';
import { mayDiscard, mayDiscardAll } from './saving.js';
import { replaceWork } from './work.js';

const { getState } = useWorkbench;

/** A pass's source stays in the pipeline without its tab. */
export async function closeTab(id: number): Promise<void> {
  const closed = documentWithId(getState(), id);
  const stays = isPipeline(getState()) && isInSteps(getState(), id);
  // The text of a pass that has no file goes only with the pass.
  if (closed.path || !stays) {
    if (!(await mayDiscard([closed]))) return;
    const answered = documentWithId(getState(), id);
    replaceText(answered, answered.savedText);
  }
  const tabs = getState().documents.filter(({ open }) => open);
  const at = tabs.findIndex((each) => each.id === id);
  const others = [...tabs.slice(at + 1), ...tabs.slice(0, at).reverse()];
  if (isPipeline(getState())) {
    const next = others[0]?.id ?? getState().steps.find(({ document }) => document !== id)?.document;
    if (next === undefined && stays) return;
    if (getState().document === id) selectDocument(next!);
  } else if (isInSteps(getState(), id) || getState().document === id) {
    const running = others.find((each) => isInSteps(getState(), each.id)) ?? others.find(({ name }) => !isHeader(name));
    selectDocument((running ?? newDocument(BLANK_KERNEL, 'untitled.cl')).id);
  }
  changeDocument(id, { open: false });
  dropDocuments((each) => !each.open && !isInSteps(getState(), each.id) && !isInHistory(each.id));
}

export async function closeAll(): Promise<void> {
  if (!(await mayDiscardAll())) return;
  const blank = createDocument(BLANK_KERNEL, { name: 'untitled.cl', trusted: true });
  await replaceWork({ work: { version: 1, steps: [{ name: 'untitled' }] }, sources: [blank] });
}
