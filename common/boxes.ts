/** Boxes of a picture on its five axes: which one a part names, and copying between them. */
import { fail } from './findings/failure.js';
import { SAMPLE_ARRAYS, sampleCountOf, shapeOf } from './picture.js';
import type { Part, Picture, Rect, Samples, Shape, Span } from './picture.js';

/** The outermost first, as stains nest. */
export const AXES = ['t', 'z', 'c', 'y', 'x'] as const;

export type Axis = (typeof AXES)[number];
export type PerAxis = Record<Axis, number>;

export interface Box {
  start: PerAxis;
  sizes: PerAxis;
}

export const ORIGIN: Readonly<PerAxis> = { x: 0, y: 0, z: 0, c: 0, t: 0 };

export const sizesOf = ({ width, height, depth = 1, channels, times = 1 }: Shape): PerAxis => ({
  x: width,
  y: height,
  z: depth,
  c: channels,
  t: times,
});

export const rectOf = ({ start, sizes }: Box): Rect => ({ x: start.x, y: start.y, width: sizes.x, height: sizes.y });

/** How many samples lie from one to the next along each axis of a picture's `data`. */
export function stepsOf({ width, height, depth = 1, channels, stains }: Shape): PerAxis {
  const z = width * height * channels;
  const within = stains ? { x: 1, y: width, c: width * height } : { x: channels, y: width * channels, c: 1 };
  return { ...within, z, t: z * depth };
}

export const offsetOf = (at: PerAxis, steps: PerAxis): number =>
  AXES.reduce((offset, axis) => offset + at[axis] * steps[axis], 0);

/** Planes of grey or colour: each stain of each slice of each point in time. */
export const planeCountOf = ({ depth = 1, times = 1, stains }: Shape): number => depth * times * (stains?.length ?? 1);

/** Such as `89 × 88, 17 slices, 2 stains`. */
export function showExtent({ width, height, depth = 1, times = 1, stains }: Shape): string {
  const counts = Object.entries({ slices: depth, stains: stains?.length ?? 1, 'time points': times });
  return [`${width} × ${height}`, ...counts.flatMap(([noun, count]) => (count > 1 ? `${count} ${noun}` : []))].join(
    ', ',
  );
}

/** Fails unless `index` is one of `size`. `owner` is what the message calls the picture. */
export function checkIndex(index: number, size: number, noun: string, owner: string): void {
  if (index < size) return;
  fail('part-missing', {
    message: `${owner} has no ${noun} ${index}: they count from 0, and its last is ${size - 1}.`,
  });
}

export function checkRegion({ width, height }: Shape, region: Rect): void {
  if (region.x + region.width <= width && region.y + region.height <= height) return;
  fail('region-outside-picture', {
    message: `The region of ${region.width}×${region.height} at (${region.x}, ${region.y}) does not lie within the picture of ${width}×${height}.`,
  });
}

/** Fails if the part does not lie within the shape, which must be that of the part's level. */
export function boxOf(shape: Shape, { channel, slice, time, rect }: Part = {}, owner = 'The picture'): Box {
  const whole = sizesOf(shape);
  const spanOf = (pick: number | Span | undefined, size: number, noun: string): Span => {
    const span = typeof pick === 'number' ? { first: pick, count: 1 } : (pick ?? { first: 0, count: size });
    checkIndex(span.first + span.count - 1, size, noun, owner);
    return span;
  };
  const c = spanOf(channel, whole.c, 'channel');
  const z = spanOf(slice, whole.z, 'slice');
  const t = spanOf(time, whole.t, 'time point');
  if (rect) checkRegion(shape, rect);
  const { x = 0, y = 0, width, height } = { ...shape, ...rect };
  return {
    start: { x, y, z: z.first, c: c.first, t: t.first },
    sizes: { x: width, y: height, z: z.count, c: c.count, t: t.count },
  };
}

/** For a grid whose first sample is this one. */
export const movedAffine = (affine: Shape['affine'], { x, y, z = 0 }: { x: number; y: number; z?: number }) =>
  affine?.map((value, i) => (i % 4 < 3 ? value : value + x * affine[i - 3]! + y * affine[i - 2]! + z * affine[i - 1]!));

/** One channel of a colour picture is grey. Axes of size 1 are left out. */
export function shapeOfBox(shape: Shape, { start, sizes }: Box): Shape {
  return shapeOf({
    ...shapeOf(shape),
    width: sizes.x,
    height: sizes.y,
    channels: sizes.c,
    depth: sizes.z > 1 ? sizes.z : undefined,
    times: sizes.t > 1 ? sizes.t : undefined,
    stains: shape.stains?.slice(start.c, start.c + sizes.c),
    affine: movedAffine(shape.affine, start),
  });
}

/** Splits `count` samples from `start` on where they pass from one block of a grid to the next. */
export function* stretches(start: number, count: number, block: number): Generator<[first: number, count: number]> {
  const end = start + count;
  for (let at = start; at < end; at += block - (at % block)) yield [at, Math.min(block - (at % block), end - at)];
}

/** Samples in any order: where the first lies in `data`, and the steps from it. */
export interface Strided {
  data: Samples;
  offset: number;
  steps: PerAxis;
}

export function stridedFrom(picture: Picture, at: Partial<PerAxis> = {}): Strided {
  const steps = stepsOf(picture);
  return { data: picture.data, offset: offsetOf({ ...ORIGIN, ...at }, steps), steps };
}

/** Below this, a loop is faster than making a view to copy from. */
const SHORTEST_BULK_COPY = 32;

export function copySamples(from: Strided, to: Strided, sizes: PerAxis): void {
  const axes = AXES.filter((axis) => sizes[axis] > 1).sort((a, b) => to.steps[a] - to.steps[b]);
  let run = 1;
  while (axes[0] && from.steps[axes[0]] === run && to.steps[axes[0]] === run) run *= sizes[axes.shift()!];
  const [source, target] = [from.data, to.data];

  const copy = (level: number, read: number, write: number): void => {
    const axis = axes[level];
    if (!axis) {
      target.set(source.subarray(read, read + run), write);
      return;
    }
    const [size, readStep, writeStep] = [sizes[axis], from.steps[axis], to.steps[axis]];
    for (let i = 0; i < size; i++, read += readStep, write += writeStep) {
      if (level > 0 || run >= SHORTEST_BULK_COPY) copy(level - 1, read, write);
      else for (let j = 0; j < run; j++) target[write + j] = source[read + j]!;
    }
  };
  copy(axes.length - 1, from.offset, to.offset);
}

/** A box of a picture, which is the picture itself where that is all of it. */
export function cut(picture: Picture, box: Box): Picture {
  const shape = shapeOfBox(picture, box);
  if (sampleCountOf(shape) === sampleCountOf(picture)) return picture;
  const part = { ...shape, data: new SAMPLE_ARRAYS[shape.type](sampleCountOf(shape)) };
  copySamples(stridedFrom(picture, box.start), stridedFrom(part), box.sizes);
  return part;
}

/** Copies all of `piece` into `target`, within which it must lie. */
export function paste(target: Picture, piece: Picture, at: Partial<PerAxis>): void {
  copySamples(stridedFrom(piece), stridedFrom(target, at), sizesOf(piece));
}
