/** Which pictures there are to look at, and where each lies. */
import type { Rect } from '../../../common/picture.js';
import { picksOf } from '../../../common/picks.js';
import type { OutputReport } from '../../../common/run/report.js';
import type { Position } from '../../../common/run/request.js';
import { probesOf } from '../../../common/run/terms.js';
import { isEqual } from '../../../common/unchanged.js';
import { aspectOf, encloses, place, type Point, type Size } from '../../../common/view/viewport.js';
import { countAlong, depthViewOf, positionOf, STACK_AXES, type Place } from '../position.js';
import { frameOf } from '../request.js';
import { focusedPasses, shownOutput } from '../selectors.js';
import type { Input, Result, Workbench } from '../store.js';
import { planeAt } from './planes.js';
import type { PlacedPicture, ViewerState } from './state.js';

export interface Pictures {
  world?: Size;
  position: Place;
  /** The XZ and YZ views show. */
  hasSections?: boolean;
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

const ROLES = ['input', 'before', 'after', 'labels', 'overlay', 'finding'] as const;

export const mapPictures = (
  pictures: Pictures,
  map: (picture: PlacedPicture) => PlacedPicture | undefined,
): Pictures => ({
  ...pictures,
  ...Object.fromEntries(ROLES.map((role) => [role, pictures[role] && map(pictures[role])])),
});

export const isLabels = (output: string): boolean => output.split('.').at(-1) === 'labels';

/** The values that the table's rows of the plane on show have, in its columns for the axes that were run apart. */
export function placeOfRows({ table, position }: Pictures): Position {
  const columns = table?.info.kind === 'table' ? table.info.columns : [];
  return Object.fromEntries(STACK_AXES.filter((axis) => columns.includes(axis)).map((axis) => [axis, position[axis]]));
}

/** On the axes of which only one index was run. */
export function placeOfResult({ request: { input }, unit }: Result): Position {
  const { channel, slice, time } = input ? picksOf(input) : {};
  return { channel, slice, time, ...unit };
}

/** A frame's result arrives just ahead of the frame's becoming the input, and the two must change together. */
function inputOf({ input, result }: Workbench): Workbench['input'] {
  return input && frameOf(result?.input?.ref) > frameOf(input.ref) ? { ...input, ...result?.input } : input;
}

type Contents = Pick<Input, 'ref' | 'info'>;

const contentsOf = (input?: Contents) => [{ ...input?.ref, part: undefined }, input?.info.stamp];

const isSame = (a?: Contents, b?: Contents) => isEqual(contentsOf(a), contentsOf(b));

/** A pin is compared with results of its own picture, or of other frames of its camera or video. */
const holdsFor = ({ input: own }: PlacedPicture, input?: Input): boolean =>
  own?.frame ? own.frame.feed === input?.frame?.feed : isSame(own, input);

function seriesOf(input: Input | undefined, ...more: unknown[]): string {
  const ref = input?.ref;
  return JSON.stringify([input?.frame?.feed ?? (ref?.kind === 'file' ? ref.path : ref), ...more]);
}

const whole = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });

function wholePicturesOf(work: Workbench, { pinned, overlay }: ViewerState): Pictures {
  const position = positionOf(work);
  const source = inputOf(work);
  const shown = shownOutput(work);
  const size = source?.info ?? (shown?.info.kind === 'picture' ? shown.info : pinned?.info);
  const table = shown?.info.kind === 'table' ? shown : undefined;
  if (!size) return { table, position };
  const world = { width: size.width, height: size.height };

  function outputOf(report: Result | undefined, output?: OutputReport): PlacedPicture | undefined {
    if (!report || output?.info.kind !== 'picture') return undefined;
    const { name, ref, info } = output;
    const { input: fed } = report.request;
    const probe = probesOf(report.request).find((_, number) =>
      report.passes.some(({ probes }) => probes?.[number] === name),
    );
    const region = report.request.region ?? fed?.part?.rect;
    const stretch = info.spacing ? aspectOf(info.spacing) / aspectOf(source?.info.spacing) : 1;
    return {
      title: 'After',
      name,
      ref,
      info,
      placement: place(info, region ?? whole(world), stretch),
      at: placeOfResult(report),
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
  const labels = upToTable?.findLast(({ name }) => isLabels(name));
  const after = outputOf(work.result, shown);
  return {
    world,
    position,
    input,
    before: (pinned && holdsFor(pinned, source) ? pinned : fed) ?? input,
    after,
    table,
    labels: outputOf(work.result, labels),
    overlay: named(work.result, overlay.output),
    finding: maskOf(work, after ?? input, named),
  };
}

/** Each is the plane that is on show. */
export function picturesOf(work: Workbench, viewer: ViewerState): Pictures {
  const pictures = wholePicturesOf(work, viewer);
  const depthView = depthViewOf(work);
  const depth = countAlong(work, 'slice');
  const sight = { position: pictures.position, depth, isComposite: work.composite, isProjected: depthView === 'max' };
  return { ...mapPictures(pictures, (picture) => planeAt(picture, sight)), hasSections: depthView === 'sections' };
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
  const depth = report?.unit?.slice === undefined ? picture?.info.depth : undefined;
  return picture && { ...picture, ref, info: { ...picture.info, depth, times: undefined, stains: undefined } };
}

/** Where the after side's corner lies in the before side, if the two can be subtracted pixel for pixel. */
export function alignment({ before, after }: Pictures): Point | undefined {
  if (!before || !after || before.placement.scale !== after.placement.scale) return undefined;
  const { origin, scale, stretch = 1 } = before.placement;
  if (stretch !== (after.placement.stretch ?? 1)) return undefined;
  const at = {
    x: (after.placement.origin.x - origin.x) / scale,
    y: (after.placement.origin.y - origin.y) / (scale * stretch),
  };
  const onGrid = Number.isInteger(at.x) && Number.isInteger(at.y);
  return onGrid && encloses(whole(before.info), { ...whole(after.info), ...at }) ? at : undefined;
}
