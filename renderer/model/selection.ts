/** Keeps the editor's tab, the argument table and the viewer on the same pass, and each tab's settings with it. */
import type { StepSettings } from '../../common/project/schema.js';
import { freeStepName } from '../../common/project/step-names.js';
import { changeDocument, showDocument } from './documents.js';
import { commitDraft } from './draft.js';
import { documentWithId, isHeader, isInPipeline, isPipeline, isStated, selectedStep } from './selectors.js';
import { getState, newId, NO_HISTORY, setState, type KernelDocument, type Parked, type Step } from './store.js';

/** `inner` is the name of a `// @pass` in the step's source. */
export function selectPass(id: number, inner?: string): void {
  commitDraft();
  setState({ selection: { step: id, inner }, output: undefined });
  showDocument(selectedStep(getState()).document);
}

/** Also narrows the viewer to it. */
export function focusPass(id: number, inner?: string): void {
  selectPass(id, inner);
  setState({ focused: true });
}

export const focusWhole = (): void => setState({ focused: false, output: undefined });

export const newStep = (document: KernelDocument, settings: Partial<StepSettings> = {}): Step => ({
  name: freeStepName(document.name, []),
  ...settings,
  id: newId(),
  document: document.id,
});

/** Other steps run from now on, and what became of the last ones is forgotten. */
export function replaceSteps({ steps, history = NO_HISTORY }: Parked, parked?: Parked): void {
  const forgotten = { report: undefined, result: undefined, selectedFinding: undefined, output: undefined };
  const selection = { step: steps[0]!.id };
  setState({ ...forgotten, signatures: {}, steps, history, parked, selection, focused: false, epoch: newId() });
}

/** Leaves the one step that runs with its document. */
function parkLoneStep(): void {
  const { steps, history } = getState();
  const id = steps[0]?.document;
  // The history may be of a pipeline, whose other documents can go meanwhile.
  const isOwn = [...history.past, ...history.future].every((entry) => entry.steps.every((s) => s.document === id));
  if (id !== undefined) changeDocument(id, { parked: { steps, history: isOwn ? history : undefined } });
}

function runAlone(document: KernelDocument): void {
  const { steps, history, parked } = getState();
  const pipeline = parked ?? (isPipeline(getState()) ? { steps, history } : undefined);
  if (pipeline === parked) parkLoneStep();
  replaceSteps(document.parked ?? { steps: [newStep(document)] }, pipeline);
  changeDocument(document.id, { parked: undefined });
}

export function returnToPipeline(): void {
  commitDraft();
  const { parked } = getState();
  if (!parked) return;
  parkLoneStep();
  replaceSteps(parked);
}

/** Beside a pipeline, only a tab that has settings of its own runs by coming to the front. */
export function selectDocument(id: number): void {
  commitDraft();
  const state = getState();
  const document = documentWithId(state, id);
  const stepOf = () => getState().steps.find((step) => step.document === id);
  if (isInPipeline(state, id)) returnToPipeline();
  else if (!stepOf() && !isHeader(document.name)) {
    if (!isPipeline(state) || isStated(document.parked?.steps[0])) runAlone(document);
    else returnToPipeline();
  }
  const step = stepOf();
  if (step && selectedStep(getState()).document !== id) selectPass(step.id);
  showDocument(id);
}
