/** Decides how an input is split: stains and points in time apart, planes where the passes allow, tiles where needed. */
import { checkIndex, checkRegion, planeCountOf, shapeOfBox } from '../../../common/boxes.js';
import { fail, Failure } from '../../../common/findings/failure.js';
import type { Shape } from '../../../common/picture.js';
import type { PictureInfo } from '../../../common/references.js';
import type { Job } from '../../../common/run/host-protocol.js';
import type { Position, RunRequest } from '../../../common/run/request.js';
import type { JobContext } from '../pipeline/job-context.js';
import { carries, differenceBetween, namesItsStains, survey, withPart, worksOnPlanes, type Survey } from './survey.js';
import type { Extent } from './tiles.js';
import { bytesOf, extentOf, isLarge, SMALL_BYTES, tilingOf } from './tiling.js';
import { boxIn, LETTERS, partAt, type Division, type Loop, type LoopAxis } from './units.js';

/** A smaller volume goes through the pipeline whole, which spares planning each slice. */
const PLANES_FROM_BYTES = 1 << 24;
/** The corner of a large unit that is planned in its place. */
const SAMPLE = { x: 1024, y: 1024, z: 32 };

export interface Divided {
  /** Its region has become a part of its input, so that no more of a file is read. */
  request: RunRequest;
  division: Division;
  /** Missing if planning failed. The first unit then tells why. */
  surveyed?: Survey & { sample: Extent };
  /** The place of the pass with `// @reduces` among those that run. */
  reducer?: number;
}

/** Whether reading it is sure to be of use to its run. */
export const isReadAhead = (shape: Shape): boolean => planeCountOf(shape) === 1 && bytesOf(shape) <= SMALL_BYTES;

function withRegionAsPart(request: RunRequest, info: Shape): RunRequest {
  const { region, ...rest } = request;
  if (!region) return request;
  checkRegion(info, region);
  const { x = 0, y = 0 } = request.input!.part?.rect ?? {};
  return withPart(rest, { rect: { ...region, x: x + region.x, y: y + region.y } });
}

function reductionOf({ passes }: Survey): { axis: LoopAxis; reducer: number } | undefined {
  const axes = passes.map(({ directives }) => directives.reduces?.text);
  const [axis, other] = new Set(axes.filter((each) => each !== undefined));
  if (other) {
    fail('directive-syntax', {
      message: `One pass reduces ${axis}, and another ${other}. A pipeline can reduce only one of them.`,
      fix: 'Save the first projection, and run the second on that file.',
    });
  }
  return axis && { axis, reducer: axes.indexOf(axis) };
}

/** Only the unit that holds a position, after those that it builds on. */
function loopAt(loop: Loop, at: Position, { box, carried }: Division): Loop {
  const { axis, count, keepsLast } = loop;
  const start = box.start[LETTERS[axis]];
  if (keepsLast || at[axis] === undefined) return loop;
  const index = Math.max(0, at[axis] - start);
  checkIndex(index, count, axis === 'time' ? 'time point' : axis, 'The picture');
  const span = axis === carried ? { first: 0, count: index + 1, keepsLast: true } : { first: index, count: 1 };
  return { axis, ...span, isNarrowed: true };
}

/** Nothing where the request is one unit as it stands. */
export async function divide(context: JobContext, job: Job, info: PictureInfo): Promise<Divided | undefined> {
  const { at, tile, device: wanted } = job.request;
  const { info: device } = await context.host.devices.choose(wanted);
  const counts = { time: info.times ?? 1, channel: info.stains?.length ?? 1, slice: info.depth ?? 1 };
  const isLone = counts.time * counts.channel === 1 && (counts.slice === 1 || !(at ?? job.save));
  if (isLone && !tile && !isLarge(info, device) && (counts.slice === 1 || bytesOf(info) < PLANES_FROM_BYTES))
    return undefined;

  const request = withRegionAsPart(job.request, info);
  const { part, ...ref } = request.input!;
  const whole = await context.pictures.open({ ...ref, part: { level: part?.level } });
  const box = boxIn(whole, part);
  const shape = shapeOfBox(whole, box);
  const look = async (axes: LoopAxis[], kind: string) => {
    const first = Object.fromEntries(axes.map((axis) => [axis, 0]));
    const unit = await context.pictures.open(withPart(request, partAt(box, first)).input!);
    const { x, y, z } = extentOf(unit);
    const isSampled = isLarge(unit, device);
    const sample = isSampled
      ? { x: Math.min(x, SAMPLE.x), y: Math.min(y, SAMPLE.y), z: Math.min(z, SAMPLE.z) }
      : { x, y, z };
    const surveyCorner = (sizes: Extent, as = 'corner') =>
      survey(context, withPart(request, partAt(box, first, { start: { x: 0, y: 0, z: 0 }, sizes })), as);
    return { unit, sample, isSampled, surveyCorner, surveyed: await surveyCorner(sample, kind) };
  };

  let axes = (['time', 'channel'] as LoopAxis[]).filter((axis) => counts[axis] > 1);
  let seen = await look(axes, 'volume');
  const loopsOver = (all: LoopAxis[]) => all.map((axis): Loop => ({ axis, first: 0, count: counts[axis] }));
  const division: Division = { shape, box, loops: loopsOver(axes) };
  if (seen.surveyed.errors.length) {
    // A large unit is not read only to fail, or to be refused for its size when the fault is in the kernel.
    if (seen.isSampled && (await seen.surveyCorner(extentOf(seen.unit))).isSureToFail) {
      await seen.surveyCorner(seen.sample);
      throw new Failure([]);
    }
    if (at) division.loops = division.loops.map((loop) => loopAt(loop, at, division));
    return { request, division };
  }

  const { axis: reduced, reducer } = reductionOf(seen.surveyed) ?? {};
  const isCarrying = carries(seen.surveyed);
  const wantsPlanes =
    at?.slice !== undefined || bytesOf(seen.unit) >= PLANES_FROM_BYTES || (isCarrying && (counts.time > 1 || reduced));
  if (counts.slice > 1 && wantsPlanes && (request.planes || worksOnPlanes(seen.surveyed))) {
    const plane = await look([...axes, 'slice'], 'plane');
    const isAlike = request.planes || !differenceBetween(seen.surveyed, plane.surveyed);
    if (isAlike && !plane.surveyed.errors.length) [axes, seen] = [[...axes, 'slice'], plane];
  }
  const reducing = seen.surveyed.passes[reducer ?? -1];
  if (reducing?.plan.slices) {
    fail('directive-syntax', {
      message: `${reducing.kernel.name} reduces ${reduced} slice by slice, and another pass needs the volume whole.`,
      fix: 'Write it for a volume.',
    });
  }
  if (namesItsStains(seen.surveyed)) counts.channel = 1;

  division.loops = loopsOver(axes).map((loop) => ({ ...loop, keepsLast: loop.axis === reduced }));
  if (isCarrying) division.carried = reduced ?? axes.find((axis) => axis !== 'channel');
  if (at) division.loops = division.loops.map((loop) => (loop.count > 1 ? loopAt(loop, at, division) : loop));
  if (tile ?? seen.isSampled) division.tiles = await tilingOf({ job, device, ...seen });
  const isReduced = reduced && counts[reduced] > 1;
  return {
    request,
    division,
    surveyed: { ...seen.surveyed, sample: seen.sample },
    reducer: isReduced ? reducer : undefined,
  };
}
