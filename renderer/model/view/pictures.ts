/** Which pictures there are to look at, and where each lies. */
import type { Rect } from '../../../common/picture.js';
import type { PictureRef } from '../../../common/references.js';
import type { OutputReport } from '../../../common/run/report.js';
import { keepUnchanged } from '../../../common/unchanged.js';
import { encloses, place, type Point, type Size } from '../../../common/view/viewport.js';
import { focusedPasses, shownOutput } from '../selectors.js';
import type { Input, Result, Workbench } from '../store.js';
import type { PlacedPicture, ViewerState } from './state.js';

export interface Pictures {
  world?: Size;
  input?: PlacedPicture;
  /** The pinned result, or else the input. */
  before?: PlacedPicture;
  after?: PlacedPicture;
  /** The shown output, where that is a table. */
  table?: OutputReport;
  /** The last output named `labels` up to that table. */
  labels?: PlacedPicture;
  overlay?: PlacedPicture;
  finding?: PlacedPicture;
}

const frameNumber = (ref?: PictureRef) => (ref?.kind === 'frame' ? ref.number : NaN);

/** A frame's result arrives just ahead of the frame's becoming the input, and the two must change together. */
function inputOf({ input, result }: Workbench): Workbench['input'] {
  return input && frameNumber(result?.input?.ref) > frameNumber(input.ref) ? { ...input, ...result?.input } : input;
}

type Contents = Pick<Input, 'ref' | 'info'>;

const contentsOf = (input?: Contents) => [input?.ref, input?.info.stamp];

function isSame(a?: Contents, b?: Contents): boolean {
  const first = contentsOf(a);
  return keepUnchanged(first, contentsOf(b)) === first;
}

/** A pin is compared with results of its own picture, or of other frames of its camera or video. */
const holdsFor = ({ input: own }: PlacedPicture, input?: Input): boolean =>
  own?.frame ? own.frame.feed === input?.frame?.feed : isSame(own, input);

function seriesOf(input: Input | undefined, ...more: unknown[]): string {
  const ref = input?.ref;
  return JSON.stringify([input?.frame?.feed ?? (ref?.kind === 'file' ? ref.path : ref), ...more]);
}

const whole = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });

export function picturesOf(work: Workbench, { pinned, overlay }: ViewerState): Pictures {
  const source = inputOf(work);
  const shown = shownOutput(work);
  const size = source?.info ?? (shown?.info.kind === 'picture' ? shown.info : pinned?.info);
  const table = shown?.info.kind === 'table' ? shown : undefined;
  if (!size) return { table };
  const world = { width: size.width, height: size.height };

  function outputOf(report: Result | undefined, output?: OutputReport): PlacedPicture | undefined {
    if (!report || output?.info.kind !== 'picture') return undefined;
    const { name, ref, info } = output;
    const { region, probe } = report.request;
    return {
      title: 'After',
      name,
      ref,
      info,
      placement: place(info, region ?? whole(world)),
      partial: Boolean(region),
      input: isSame(report.input, source) ? source : undefined,
      series: seriesOf(source, report.steps[0]?.document, name, info.type, probe?.expression),
    };
  }

  const named = (report: Result | undefined, name?: string) =>
    outputOf(
      report,
      report?.outputs.find((output) => output.name === name),
    );

  const input: PlacedPicture | undefined = source && {
    ...source,
    title: 'Before',
    placement: place(world, whole(world)),
    input: source,
    series: seriesOf(source, source.info.type),
  };
  const fedRef = focusedPasses(work)[0]?.input?.ref;
  const fedOutput = fedRef?.kind === 'output' ? named(work.result, fedRef.name) : undefined;
  const fed: PlacedPicture | undefined = fedOutput && { ...fedOutput, title: 'Before' };
  const upToTable = table && work.result?.outputs.slice(0, work.result.outputs.indexOf(table));
  const labels = upToTable?.findLast(({ name }) => name.split('.').at(-1) === 'labels');
  const after = outputOf(work.result, shown);
  return {
    world,
    input,
    before: (pinned && holdsFor(pinned, source) ? pinned : fed) ?? input,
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
  like: PlacedPicture | undefined,
  named: (report: Result | undefined, name: string) => PlacedPicture | undefined,
): PlacedPicture | undefined {
  const { pixels: ref, pass, argument } = selectedFinding ?? {};
  if (!ref) return undefined;
  const own = report?.passes.find(({ name }) => name === (pass ?? name));
  const picture = named(report, [pass, argument].filter(Boolean).join('.')) ?? named(report, own?.result ?? '') ?? like;
  return picture && { ...picture, ref };
}

/** Where the after side's corner lies in the before side, if the two can be subtracted pixel for pixel. */
export function alignment({ before, after }: Pictures): Point | undefined {
  if (!before || !after || before.placement.scale !== after.placement.scale) return undefined;
  const { origin, scale } = before.placement;
  const at = { x: (after.placement.origin.x - origin.x) / scale, y: (after.placement.origin.y - origin.y) / scale };
  const onGrid = Number.isInteger(at.x) && Number.isInteger(at.y);
  return onGrid && encloses(whole(before.info), { ...whole(after.info), ...at }) ? at : undefined;
}
