/** What would run now, and whether something was made from just that. */
import type { PictureRef } from '../../common/references.js';
import type { FileRead } from '../../common/run/report.js';
import type { Probe, RunRequest } from '../../common/run/request.js';
import { keepUnchanged } from '../../common/unchanged.js';
import { folderOf } from './paths.js';
import { documentWithId, fileOf, focusedPasses, selectedStep, settingsOf } from './selectors.js';
import { getState, type Workbench } from './store.js';

export const printedPixel = ({ printAtPixel, pickedPixel }: Workbench) => (printAtPixel ? pickedPixel : undefined);

/** What relative paths in bindings start from. */
export const baseFolder = (state: Workbench): string | undefined =>
  folderOf((state.parked ? undefined : state.project?.path) ?? documentWithId(state, state.steps[0]!.document).path);

function probeOf(state: Workbench): Probe | undefined {
  const { probed, steps, document } = state;
  const own = [selectedStep(state), ...steps].find((step) => step.document === document);
  return probed && own && { ...probed, step: steps.indexOf(own) };
}

export const currentRequest = (state = getState()): RunRequest => ({
  passes: state.steps.map((step) => {
    const document = documentWithId(state, step.document);
    return { ...settingsOf(step), source: document.text, file: fileOf(document) };
  }),
  input: state.input?.ref,
  region: state.region,
  device: state.device?.toString(),
  timeoutSeconds: state.timeoutSeconds,
  folder: baseFolder(state),
  preview: true,
  probe: probeOf(state),
  printAt: printedPixel(state),
  focus: focusedPasses(state).at(-1)?.name,
});

/** What a result, a profile or a tuning was made from. */
export interface Provenance {
  request: RunRequest;
  reads?: readonly FileRead[];
}

const isEqual = (a: unknown, b: unknown) => keepUnchanged(a, b) === a;

export const readsChangedFile = ({ stamps }: Workbench, origin?: Provenance): boolean =>
  origin?.reads?.some(({ path, stamp }) => (stamps[path] ?? stamp) !== stamp) ?? false;

/** Whether it was made from the sources, settings, picture, device and files as they are now. */
export function isCurrent(state: Workbench, origin: Provenance): boolean {
  const [then, now] = [origin.request, currentRequest(state)].map(({ passes, input, region, device, folder }) => [
    passes,
    state.streaming || input,
    region,
    device,
    folder,
  ]);
  return isEqual(then, now) && !readsChangedFile(state, origin);
}

/** As `isCurrent`, and it has the value that is being probed. */
export const isUpToDate = (state: Workbench, origin: Provenance): boolean =>
  isCurrent(state, origin) && (!state.probed || isEqual(origin.request.probe, probeOf(state)));

const frameOf = (ref?: PictureRef) => (ref?.kind === 'frame' ? ref.number : NaN);

/** The result on show is not that of the work as it stands, or the frames have gone on without it. */
export function isStale(state: Workbench): boolean {
  const { result, input } = state;
  return result !== undefined && (!isUpToDate(state, result) || frameOf(result.request.input) < frameOf(input?.ref));
}
