/** Finds the values that a kernel never stores, by running it again over another fill. */
import type { Picture, Rect } from '../../../common/picture.js';
import { pixelBytes, pixelsIn, stepsOf } from '../../../common/plan/buffer-format.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import { varied } from '../pipeline/slices.js';
import type { Result } from './results.js';

export type FilledResult = Result & { fill: Uint8Array };

export interface Area {
  pixels: number;
  /** 255 at those pixels. */
  mask: Picture;
  bounds: Rect & { z: number; depth: number };
}

export interface Comparison {
  /** Still holds the fill after both runs, in at least one channel. */
  unwritten: Area | undefined;
  /** The channels that this is so for. */
  channels: number[];
  /** Written, but not alike in both runs. */
  changed: Area | undefined;
}

export const isFilled = (result: Result): result is FilledResult => result.fill !== undefined;

/** Differs from the fill in every byte, and from a fill of 0 as a finite number of every type. */
const otherFill = (fill: Uint8Array): Uint8Array => fill.map((byte) => byte ^ 0x3c);

export function areaOf(
  data: Uint8Array,
  { width, height, depth = 1 }: Pick<Picture, 'width' | 'height' | 'depth'>,
): Area | undefined {
  let [pixels, left, right, top, bottom, front, back] = [0, width, -1, height, -1, depth, -1];
  for (let row = 0; row < height * depth; row++) {
    const [y, z] = [row % height, Math.floor(row / height)];
    for (let x = 0; x < width; x++) {
      if (!data[row * width + x]) continue;
      pixels++;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
      front = Math.min(front, z);
      back = z;
    }
  }
  if (!pixels) return undefined;
  const bounds = {
    x: left,
    y: top,
    z: front,
    width: right - left + 1,
    height: bottom - top + 1,
    depth: back - front + 1,
  };
  return { pixels, mask: { width, height, ...(depth > 1 && { depth }), channels: 1, type: 'u8', data }, bounds };
}

function compare({ bytes, fill, memory }: FilledResult, again: Uint8Array): Comparison {
  const { width, height, format, records } = memory;
  const step = pixelBytes(format);
  // A struct's padding is never written, so a record counts as one value.
  const [size, lanes] = records ? [step, 1] : [sampleBytes(format.sample), format.channels];
  const steps = records ? { pixel: 1, lane: 0 } : stepsOf(memory);
  const other = otherFill(fill);
  const [unwritten, changed] = [new Uint8Array(pixelsIn(memory)), new Uint8Array(pixelsIn(memory))];
  const channels = new Set<number>();
  for (let pixel = 0; pixel < unwritten.length; pixel++) {
    const within = format.planar ? pixel % (width * height) : pixel;
    const start = (pixel - within) * format.stride + within * steps.pixel;
    for (let lane = 0; lane < lanes; lane++) {
      let [kept, differing] = [0, 0];
      const first = (start + lane * steps.lane) * size;
      for (let byte = lane * size, at = first; byte < (lane + 1) * size; byte++, at++) {
        if (bytes[at] === again[at]) continue;
        if (bytes[at] === fill[byte] && again[at] === other[byte]) kept++;
        else differing++;
      }
      if (kept === size) {
        unwritten[pixel] = 255;
        channels.add(lane);
      } else if (differing && !records) changed[pixel] = 255;
    }
  }
  return {
    unwritten: areaOf(unwritten, memory),
    channels: [...channels].sort((a, b) => a - b),
    changed: areaOf(changed, memory),
  };
}

/** One more launch serves all of `results`. */
export async function compareFills(pass: ReadyPass, results: FilledResult[]): Promise<Comparison[]> {
  if (!results.length) return [];
  const fills = new Map(results.map(({ argument, fill }) => [argument, otherFill(fill)]));
  const again = await varied(pass, (slice) => {
    const refilled = slice.plan.arguments.map((argument) => {
      const pattern = fills.get(argument.name);
      if (!pattern || argument.kind !== 'memory' || argument.initial.kind !== 'fill') return argument;
      return { ...argument, initial: { ...argument.initial, pattern } };
    });
    return { ...slice, plan: { ...slice.plan, arguments: refilled } };
  });
  const [, readbacks] = await pass.run.executor.launch(again, { silent: true, read: true });
  return results.map((result) => compare(result, readbacks!.get(result.argument)!.bytes));
}
