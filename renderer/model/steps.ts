/** Changes to the list of steps, which can be undone. */
import { MAX_STEPS, type StepSettings } from '../../common/project/schema.js';
import { freeStepName, isStepName, renameStepIn, STEP_NAME_RULE } from '../../common/project/step-names.js';
import { changeDocument, showDocument } from './documents.js';
import { changeSteps } from './history.js';
import { showNotice } from './notices.js';
import { folderOf, rootedIn } from './paths.js';
import { baseFolder } from './request.js';
import { newStep, returnToPipeline, selectPass } from './selection.js';
import { documentWithId, isUnsaved, selectedStep } from './selectors.js';
import { getState, type KernelDocument, type Step } from './store.js';

/** `setting` names what is changed, where a drag may change it many times. */
export function changeStep(id: number, change: (step: Step) => Step, setting?: string): void {
  const steps = getState().steps.map((step) => (step.id === id ? change(step) : step));
  changeSteps(steps, setting && `${id} ${setting}`);
}

/** After the pass that the viewer is narrowed to, or else at the end. */
export function addStep(document: KernelDocument, settings?: Partial<StepSettings>): void {
  returnToPipeline();
  const state = getState();
  const { steps } = state;
  if (steps.length === MAX_STEPS) {
    showNotice(`A pipeline may have up to ${MAX_STEPS} passes.`);
    return;
  }
  const own = newStep(document, settings ?? documentWithId(state, document.id).parked?.steps[0]);
  const folder = folderOf(document.path);
  const taken = steps.map(({ name }) => name);
  const step = {
    ...(settings || folder === baseFolder(state) ? own : rootedIn(folder, own)),
    name: freeStepName(settings?.name ?? document.name, taken),
  };
  changeSteps(steps.toSpliced(state.focused ? steps.indexOf(selectedStep(state)) + 1 : steps.length, 0, step));
  selectPass(step.id);
}

/** Every step of one document takes another, and keeps its bindings. */
export function replaceSource(from: number, to: KernelDocument): void {
  changeSteps(getState().steps.map((step) => (step.document === from ? { ...step, document: to.id } : step)));
  showDocument(to.id);
  if (to.id !== from && !isUnsaved(documentWithId(getState(), from))) changeDocument(from, { open: false });
}

export function removeStep(id: number): void {
  const { steps } = getState();
  const index = steps.findIndex((step) => step.id === id);
  const neighbour = steps[index + 1] ?? steps[index - 1];
  if (!neighbour) return;
  const { input, enabled, ...removed } = steps[index]!;
  const { library } = documentWithId(getState(), removed.document);
  if (!library) changeDocument(removed.document, { parked: { steps: [removed] } });
  changeSteps(steps.toSpliced(index, 1));
  selectPass(neighbour.id);
}

export function moveStep(id: number, to: number): void {
  const { steps } = getState();
  const from = steps.findIndex((step) => step.id === id);
  if (from >= 0 && to !== from && steps[to]) changeSteps(steps.toSpliced(from, 1).toSpliced(to, 0, steps[from]!));
}

function mentioning(step: Step, from: string, to: string): Step {
  const renamed = <Texts extends Record<string, string | undefined>>(texts?: Texts) =>
    texts &&
    (Object.fromEntries(
      Object.entries(texts).map(([key, text]) => [key, text && renameStepIn(text, from, to)]),
    ) as Texts);
  return {
    ...step,
    input: step.input === from ? to : step.input && renameStepIn(step.input, from, to),
    bindings: renamed(step.bindings),
    launch: renamed(step.launch),
    launches:
      step.launches && Object.fromEntries(Object.entries(step.launches).map(([pass, own]) => [pass, renamed(own)!])),
  };
}

/** The other steps' bindings follow the new name. */
export function renameStep(id: number, name: string): void {
  const { steps } = getState();
  const from = steps.find((step) => step.id === id)!.name;
  if (name === from) return;
  if (!isStepName(name)) showNotice(`A pass’s name is made of ${STEP_NAME_RULE}.`);
  else if (steps.some((step) => step.name === name)) showNotice(`Another pass is named ${name}.`);
  else changeSteps(steps.map((step) => (step.id === id ? { ...step, name } : mentioning(step, from, name))));
}

export const switchStep = ({ id }: Step): void =>
  changeStep(id, (step) => ({ ...step, enabled: step.enabled === false }));
