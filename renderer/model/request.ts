import type { PassRequest, RunRequest } from '../../common/run/request.js';
import { keepUnchanged } from '../../common/unchanged.js';
import { currentProbe } from '../editor/probe.js';
import {
  documentWithId,
  fileOf,
  focusedPasses,
  useWorkbench,
  type AskedStep,
  type Step,
  type StepSettings,
  type Workbench,
} from '../store.js';

const printedPixel = ({ printAtPixel, pickedPixel }: Workbench) => (printAtPixel ? pickedPixel : undefined);

/** What a request is made of, beside the texts and the probe that lives in one. */
export const partsOfRequest = (state: Workbench): unknown[] => [
  state.steps,
  state.streaming || state.input?.ref,
  state.region,
  state.device,
  printedPixel(state),
  ...state.steps.map(({ document }) => documentWithId(state, document).path),
];

/** What relative paths in bindings start from. */
export function workFolder(state: Workbench): string | undefined {
  const path = state.project?.path ?? documentWithId(state, state.steps[0]!.document).path;
  return path?.replace(/(?<=[\\/])[^\\/]*$/, '');
}

export function settingsOf(step: Step): StepSettings {
  const { id, document, ...settings } = step;
  return settings;
}

const sourceOf = (state: Workbench, { document }: Step) => documentWithId(state, document).model.getValue();

export function askedSteps(): AskedStep[] {
  const state = useWorkbench.getState();
  return state.steps.map((step) => ({ ...step, source: sourceOf(state, step) }));
}

const passOf = (state: Workbench, step: Step): PassRequest => ({
  ...settingsOf(step),
  source: sourceOf(state, step),
  file: fileOf(documentWithId(state, step.document)),
});

export function currentRequest(state = useWorkbench.getState()): RunRequest {
  return {
    passes: state.steps.map((step) => passOf(state, step)),
    input: state.input?.ref,
    region: state.region,
    device: state.device?.toString(),
    timeoutSeconds: state.timeoutSeconds,
    folder: workFolder(state),
    preview: true,
    probe: currentProbe(),
    printAt: printedPixel(state),
    focus: focusedPasses(state).at(-1)?.name,
  };
}

/** What a result, a profile or a tuning was made from. */
export interface Provenance {
  request: RunRequest;
  reads?: readonly { path: string; stamp: string }[];
}

/** Whether it was made from the sources, settings, picture, device and files as they are now. */
export function isCurrent(state: Workbench, { request }: Provenance): boolean {
  const [then, now] = [request, currentRequest(state)].map(({ passes, input, region, device, folder }) => [
    passes,
    state.streaming || input,
    region,
    device,
    folder,
  ]);
  return keepUnchanged(then, now) === then;
}

/** The result on show is not that of the work as it stands. */
export const isStale = (state: Workbench): boolean => state.result !== undefined && !isCurrent(state, state.result);
