/** What would run now, and whether something was made from just that. */
import { withPicks } from '../../common/picks.js';
import type { PictureRef } from '../../common/references.js';
import type { FileRead, RunReport } from '../../common/run/report.js';
import type { Probe, RunRequest } from '../../common/run/request.js';
import { isEqual } from '../../common/unchanged.js';
import { isSlide } from '../../common/view/slide.js';
import { folderOf } from './paths.js';
import { placeInView, STACK_AXES } from './position.js';
import { documentWithId, fileOf, focusedPasses, selectedStep, settingsOf } from './selectors.js';
import { patchFor } from './slide-patch.js';
import { getState, type Workbench } from './store.js';

export const printedPixel = ({ printAtPixel, pickedPixel }: Workbench) => (printAtPixel ? pickedPixel : undefined);

/** What relative paths in bindings start from. */
export const baseFolder = (state: Workbench): string | undefined =>
  folderOf((state.parked ? undefined : state.project?.path) ?? documentWithId(state, state.steps[0]!.document).path);

/** The one that is on show comes last. */
function probesIn(state: Workbench): Probe[] | undefined {
  const { probed, keptProbes = [], steps } = state;
  const all = [...keptProbes, ...(probed ? [{ document: state.document, probe: probed }] : [])].flatMap(
    ({ document, probe }) => {
      const own = [selectedStep(state), ...steps].find((step) => step.document === document);
      return own ? { ...probe, step: steps.indexOf(own) } : [];
    },
  );
  return all.length ? all : undefined;
}

/** For all that is to be processed of the input. */
export const wholeRequest = (state = getState()): RunRequest => ({
  passes: state.steps.map((step) => {
    const document = documentWithId(state, step.document);
    return { ...settingsOf(step), source: document.text, file: fileOf(document) };
  }),
  input: state.input && withPicks(state.input.ref, state.input.picks),
  region: state.region,
  planes: state.planes || undefined,
  device: state.device?.toString(),
  timeoutSeconds: state.timeoutSeconds,
  folder: baseFolder(state),
  preview: true,
  probe: probesIn(state),
});

/** For what is in view. */
export function currentRequest(state = getState()): RunRequest {
  const request = {
    ...wholeRequest(state),
    at: placeInView(state),
    printAt: printedPixel(state),
    focus: focusedPasses(state).at(-1)?.name,
  };
  const { input, region } = request;
  if (!input || !state.input || !isSlide(state.input.info)) return request;
  const rect = region ?? state.patch ?? patchFor(state.input.info);
  return { ...request, input: { ...input, part: { ...input.part, rect } }, region: undefined };
}

/** What a result, a profile or a tuning was made from. */
export interface Provenance extends Partial<Pick<RunReport, 'ok' | 'unit'>> {
  request: RunRequest;
  reads?: readonly FileRead[];
}

export const readsChangedFile = ({ stamps }: Workbench, origin?: Provenance): boolean =>
  origin?.reads?.some(({ path, stamp }) => (stamps[path] ?? stamp) !== stamp) ?? false;

/** A volume serves all of its slices. What has not got as far as naming its unit serves only its own position. */
export function coversPosition(state: Workbench, { request: { at }, unit, ok }: Provenance): boolean {
  const [now, narrowed] = [placeInView(state), unit ?? (ok ? {} : at)];
  return STACK_AXES.every((axis) => narrowed?.[axis] === undefined || at?.[axis] === now?.[axis]);
}

/** Whether two requests have the same sources, settings, picture and device. */
export function isSameWork(a: RunRequest, b: RunRequest, anyFrame = false): boolean {
  const [first, second] = [a, b].map(({ passes, input, region, planes, device, folder }) => [
    passes,
    anyFrame || input,
    region,
    planes,
    device,
    folder,
  ]);
  return isEqual(first, second);
}

/** Whether it was made from the work and the files as they are now, and for the position. */
export const isCurrent = (state: Workbench, origin: Provenance): boolean =>
  isSameWork(origin.request, currentRequest(state), state.streaming) &&
  coversPosition(state, origin) &&
  !readsChangedFile(state, origin);

/** As `isCurrent`, and it has the value that is being probed. */
export const isUpToDate = (state: Workbench, origin: Provenance): boolean =>
  isCurrent(state, origin) && (!probesIn(state) || isEqual(origin.request.probe, probesIn(state)));

export const frameOf = (ref?: PictureRef): number => (ref?.kind === 'frame' ? ref.number : NaN);

/** The result on show is not that of the work as it stands, or the frames have gone on without it. */
export function isStale(state: Workbench): boolean {
  const { result, input } = state;
  return result !== undefined && (!isUpToDate(state, result) || frameOf(result.request.input) < frameOf(input?.ref));
}
