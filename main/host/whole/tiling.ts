/** Whether a unit runs in tiles, and in which. Where they are needed and would change the result, it is refused. */
import { totalmem } from 'node:os';
import { showExtent } from '../../../common/boxes.js';
import type { DeviceInfo } from '../../../common/device.js';
import { fail } from '../../../common/findings/failure.js';
import { SAMPLE_ARRAYS, sampleCountOf, type Shape } from '../../../common/picture.js';
import { carriesOver, memoriesOf } from '../../../common/plan/plan.js';
import type { Job } from '../../../common/run/host-protocol.js';
import { MAX_PIXELS, MAX_SAMPLE_BYTES } from '../../images/format.js';
import { differenceBetween, type Survey } from './survey.js';
import { coreOf, SIDES, tilesOf, volumeOf, type Extent, type Tile } from './tiles.js';

/** Below this, a unit is run without asking what it needs. */
export const SMALL_BYTES = 1 << 26;
/** What a tile's buffers come to. */
const TILE_BYTES = 1 << 26;
/** Kernels index with `int`. */
const BUFFER_BYTES = 2 ** 31 - 1;

const memoryBytes = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

export const extentOf = ({ width, height, depth = 1 }: Shape): Extent => ({ x: width, y: height, z: depth });

export const bytesOf = (shape: Shape): number => sampleCountOf(shape) * SAMPLE_ARRAYS[shape.type].BYTES_PER_ELEMENT;

/** A device without images has no limit for them. */
function imageLimits({ limits }: DeviceInfo, isDeep: boolean): Extent {
  const [x, y, z] = isDeep
    ? [limits.image3dWidth, limits.image3dHeight, limits.image3dDepth]
    : [limits.imageWidth, limits.imageHeight];
  return { x: x || Infinity, y: y || Infinity, z: z || Infinity };
}

const exceeds = (extent: Extent, longest: Extent): boolean => SIDES.some((side) => extent[side] > longest[side]);

export const isLarge = (unit: Shape, device: DeviceInfo): boolean =>
  bytesOf(unit) > Math.min(SMALL_BYTES, device.limits.allocationBytes / 16) ||
  exceeds(extentOf(unit), imageLimits(device, (unit.depth ?? 1) > 1));

/** For the part that was surveyed. */
function needsOf({ passes, outputs }: Survey, device: DeviceInfo) {
  const memories = passes.flatMap(({ plan }) => memoriesOf(plan));
  const inputs = memories.filter(({ initial }) => initial.kind === 'picture').map(({ memory }) => memory.bytes);
  const all = [...inputs, ...outputs.map(({ bytes }) => bytes)];
  const images = memories.flatMap(({ memory }) => (memory.image ? imageLimits(device, !!memory.depth) : []));
  const [x, y, z] = SIDES.map((side) => Math.min(...images.map((each) => each[side])));
  return { total: all.reduce((a, b) => a + b, 0), largest: Math.max(0, ...all), longest: { x: x!, y: y!, z: z! } };
}

/** The sum along the pipeline. Slices stay together where a pass carries over between them, or changes their number. */
function haloOf({ passes, outputs }: Survey, sample: Extent): Extent {
  const [x, y, z] = SIDES.map((side) => passes.reduce((sum, { plan }) => sum + plan.halo![side], 0));
  const needsAllSlices =
    passes.some(({ plan }) => plan.slices && carriesOver(plan)) ||
    outputs.some(({ shape }) => shape && (shape.depth ?? 1) !== sample.z);
  return { x: x!, y: y!, z: needsAllSlices ? Infinity : z! };
}

export interface TilingQuestion {
  job: Job;
  device: DeviceInfo;
  unit: Shape;
  /** The corner of the unit that `surveyed` is of. */
  sample: Extent;
  surveyed: Survey;
  surveyCorner: (extent: Extent) => Promise<Survey>;
}

async function obstacleOf({ job, sample, surveyed, surveyCorner }: TilingQuestion): Promise<string | undefined> {
  const { passes, outputs, result } = surveyed;
  const unbounded = passes.find(({ plan }) => !plan.halo);
  if (unbounded) return `${unbounded.kernel.name} may read any pixel, since it has no // @halo line`;
  const wanted = [result, ...(job.save ?? []).map(({ name }) => name), ...(job.deliver?.keep ?? [])];
  const table = outputs.find(({ name, shape }) => !shape && wanted.includes(name));
  if (table) return `${table.name} is a table`;
  const resized = outputs.find(({ shape }) => shape && (shape.width !== sample.x || shape.height !== sample.y));
  if (resized) return `${resized.name} has another size than the input`;
  if (job.options?.expect) return 'a reference is compared in one piece';
  if (job.request.printAt) return 'the pixel that prints is counted in one piece';

  const halved = (size: number, least: number) => (size > least ? Math.max(least, Math.floor(size / 2)) : size);
  const other = await surveyCorner({ x: halved(sample.x, 16), y: halved(sample.y, 16), z: halved(sample.z, 2) });
  const haloDiffers = (pass: (typeof passes)[number], at: number) =>
    SIDES.some((side) => pass.plan.halo![side] !== other.passes[at]?.plan.halo?.[side]);
  if (other.errors.length) return 'the passes cannot run on every size';
  const difference = differenceBetween(surveyed, other) ?? (passes.some(haloDiffers) ? 'the halo' : undefined);
  return difference && `${difference} depends on the size of the picture`;
}

async function fitsInOnePiece({ unit, device, surveyCorner }: TilingQuestion): Promise<boolean> {
  if (bytesOf(unit) > MAX_SAMPLE_BYTES || unit.width * unit.height > MAX_PIXELS) return false;
  const whole = await surveyCorner(extentOf(unit));
  const held = bytesOf(unit) + (device.unifiedMemory ? needsOf(whole, device).total : 0);
  return !whole.isSureToFail && held <= memoryBytes();
}

/** Nothing for a unit that runs in one piece. */
export async function tilingOf(question: TilingQuestion): Promise<Tile[] | undefined> {
  const { job, device, unit, sample, surveyed } = question;
  const { tile: asked, preview } = job.request;
  const whole = extentOf(unit);
  const { total, largest, longest } = needsOf(surveyed, device);
  const scale = volumeOf(whole) / volumeOf(sample);
  const share = Math.max(
    (largest * scale) / Math.min(device.limits.allocationBytes, BUFFER_BYTES),
    (total * scale) / (0.75 * device.limits.globalMemoryBytes),
    bytesOf(unit) / MAX_SAMPLE_BYTES,
    (unit.width * unit.height) / MAX_PIXELS,
  );
  // The window shows every pass's outputs and reuses them, which tiles cannot, so it keeps to one piece for longer.
  const budget = preview ? memoryBytes() / 2 : Math.min(memoryBytes() / 4, 2 ** 31);
  const held = 2 * bytesOf(unit) + (device.unifiedMemory ? total * scale : 0);
  if (!asked && share <= 1 && held <= budget && !exceeds(whole, longest)) return undefined;

  const obstacle = await obstacleOf(question);
  if (obstacle) {
    if (!asked && (await fitsInOnePiece(question))) return undefined;
    const lead = asked ? 'It' : `${showExtent(unit)} is too large for one piece, and`;
    fail('tiles-impossible', { message: `${lead} cannot run in tiles: ${obstacle}.` });
  }
  const halo = haloOf(surveyed, sample);
  const voxels = Math.min((TILE_BYTES / total) * volumeOf(sample), volumeOf(whole) / share);
  const core = asked
    ? { x: asked.width, y: asked.height, z: halo.z === Infinity ? whole.z : (asked.depth ?? whole.z) }
    : coreOf(whole, halo, voxels, longest);
  const tiles = tilesOf(whole, core, halo);
  return tiles.length > 1 ? tiles : undefined;
}
