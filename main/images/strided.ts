/** Files that hold one uncompressed array, with its axes in any order. */
import { AXES, copySamples, offsetOf, ORIGIN, stepsOf, type Axis, type Box } from '../../common/boxes.js';
import type { Picture, Shape } from '../../common/picture.js';
import { axisOf, type Dimension } from './axes.js';
import type { ArrayStorage } from './contents.js';
import { blankPicture } from './format.js';
import { storedBytes, toSamples } from './samples.js';

/** The bytes must have an ArrayBuffer of their own. */
export type ReadBytes = (offset: number, length: number) => Buffer | Promise<Buffer>;

/** Reading this many bytes that are not wanted costs less than another call. */
const GAP_BYTES = 4096;
/** The most that is read at once with gaps in it. */
const SPAN_BYTES = 2 ** 24;

/** For an array without gaps. The innermost dimension is last. */
export function denseSteps(dimensions: Dimension[]): ArrayStorage['steps'] {
  const steps = { ...ORIGIN };
  let step = 1;
  for (const { letter, size } of dimensions.toReversed()) {
    if (size > 1) steps[axisOf(letter)] = step;
    step *= size;
  }
  return steps;
}

/** It reads forwards only. `shape` is that of the box. */
export async function readStrided(read: ReadBytes, storage: ArrayStorage, box: Box, shape: Shape): Promise<Picture> {
  const { start, steps, stored, bigEndian } = storage;
  const { sizes } = box;
  const size = storedBytes(stored);
  const samplesAt = async (offset: number, count: number) =>
    toSamples(await read(start + offset * size, count * size), stored, bigEndian);

  const [first, wanted] = [offsetOf(box.start, steps), stepsOf(shape)];
  const outer = AXES.filter((axis) => sizes[axis] > 1).sort((a, b) => steps[a] - steps[b]);
  if (outer.every((axis) => steps[axis] === wanted[axis])) {
    return { ...shape, data: await samplesAt(first, wanted.t * sizes.t) };
  }

  const inner = { t: 1, z: 1, c: 1, y: 1, x: 1 };
  let span = 1;
  for (let axis = outer[0]; axis && (steps[axis] - span) * size <= GAP_BYTES; axis = outer[0]) {
    const longer = span + (sizes[axis] - 1) * steps[axis];
    if (longer * size > SPAN_BYTES && span > 1) break;
    [span, inner[axis]] = [longer, sizes[axis]];
    outer.shift();
  }
  const picture = blankPicture(shape);
  const copy = async ([axis, ...others]: Axis[], from: number, to: number): Promise<void> => {
    if (!axis) {
      const source = { data: await samplesAt(from, span), offset: 0, steps };
      copySamples(source, { data: picture.data, offset: to, steps: wanted }, inner);
      return;
    }
    for (let i = 0; i < sizes[axis]; i++) await copy(others, from + i * steps[axis], to + i * wanted[axis]);
  };
  await copy(outer.reverse(), first, 0);
  return picture;
}
