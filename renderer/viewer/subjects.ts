/** Which pictures there are to look at, and where each lies. */
import type { Rect } from '../../common/picture.js';
import type { PictureRef } from '../../common/references.js';
import type { OutputReport, RunReport } from '../../common/run/report.js';
import { encloses, place, type Point, type Size } from '../../common/view/viewport.js';
import { focusedPasses, shownOutput, type Workbench } from '../store.js';
import type { Subject, ViewerState } from './state.js';

export interface Subjects {
  world?: Size;
  input?: Subject;
  /** The pinned result, or else the input. */
  before?: Subject;
  after?: Subject;
  /** The shown output, where that is a table. */
  table?: OutputReport;
  /** The last output named `labels` up to that table. */
  labels?: Subject;
  overlay?: Subject;
  finding?: Subject;
}

const frameNumber = (ref?: PictureRef) => (ref?.kind === 'frame' ? ref.number : NaN);

/** A frame's result arrives just ahead of the frame's becoming the input, and the two must change together. */
function inputOf({ input, result }: Workbench): Workbench['input'] {
  return input && frameNumber(result?.input?.ref) > frameNumber(input.ref) ? { ...input, ...result?.input } : input;
}

const whole = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });

export function subjectsOf(work: Workbench, { pinned, overlay }: ViewerState): Subjects {
  const source = inputOf(work);
  const shown = shownOutput(work);
  const size = source?.info ?? (shown?.info.kind === 'picture' ? shown.info : pinned?.info);
  const table = shown?.info.kind === 'table' ? shown : undefined;
  if (!size) return { table };
  const world = { width: size.width, height: size.height };

  function outputOf(report: RunReport | undefined, output?: OutputReport): Subject | undefined {
    if (output?.info.kind !== 'picture') return undefined;
    const { name, ref, info } = output;
    const region = report === work.result ? work.result?.request.region : work.region;
    return {
      title: 'After',
      name,
      ref,
      info,
      placement: place(info, region ?? whole(world)),
      partial: Boolean(region),
    };
  }

  const named = (report: RunReport | undefined, name?: string) =>
    outputOf(
      report,
      report?.outputs.find((output) => output.name === name),
    );

  const input: Subject | undefined = source && { ...source, title: 'Before', placement: place(world, whole(world)) };
  const fedRef = focusedPasses(work)[0]?.input?.ref;
  const fedOutput = fedRef?.kind === 'output' ? named(work.result, fedRef.name) : undefined;
  const fed: Subject | undefined = fedOutput && { ...fedOutput, title: 'Before' };
  const upToTable = table && work.result?.outputs.slice(0, work.result.outputs.indexOf(table));
  const labels = upToTable?.findLast(({ name }) => name.split('.').at(-1) === 'labels');
  const after = outputOf(work.result, shown);
  return {
    world,
    input,
    before: pinned ?? fed ?? input,
    after,
    table,
    labels: outputOf(work.result, labels),
    overlay: named(work.result, overlay.output),
    finding: maskOf(work, after ?? input, named),
  };
}

/** A mask has the size of the output that its finding names, or else of its pass's result, or else of what is shown. */
function maskOf(
  { selectedFinding, report }: Workbench,
  like: Subject | undefined,
  named: (report: RunReport | undefined, name: string) => Subject | undefined,
): Subject | undefined {
  const { pixels: ref, pass, argument } = selectedFinding ?? {};
  if (!ref) return undefined;
  const own = report?.passes.find(({ name }) => name === (pass ?? name));
  const subject = named(report, [pass, argument].filter(Boolean).join('.')) ?? named(report, own?.result ?? '') ?? like;
  return subject && { ...subject, ref };
}

/** Where the after side's corner lies in the before side, if the two can be subtracted pixel for pixel. */
export function alignment({ before, after }: Subjects): Point | undefined {
  if (!before || !after || before.placement.scale !== after.placement.scale) return undefined;
  const { origin, scale } = before.placement;
  const at = { x: (after.placement.origin.x - origin.x) / scale, y: (after.placement.origin.y - origin.y) / scale };
  const onGrid = Number.isInteger(at.x) && Number.isInteger(at.y);
  return onGrid && encloses(whole(before.info), { ...whole(after.info), ...at }) ? at : undefined;
}
