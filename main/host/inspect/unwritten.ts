/** Finds the values that a kernel never stores, by running it again over another fill. */
import type { Picture, Rect } from '../../../common/picture.js';
import { pixelBytes, stepsOf } from '../../../common/plan/buffer-format.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import type { Result } from './results.js';

export type FilledResult = Result & { fill: Uint8Array };

export interface Area {
  pixels: number;
  /** 255 at those pixels. */
  mask: Picture;
  bounds: Rect;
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

export function areaOf(data: Uint8Array, width: number, height: number): Area | undefined {
  let [pixels, left, right, top, bottom] = [0, width, -1, height, -1];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!data[y * width + x]) continue;
      pixels++;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = y;
    }
  }
  if (!pixels) return undefined;
  const bounds = { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
  return { pixels, mask: { width, height, channels: 1, type: 'u8', data }, bounds };
}

function compare({ bytes, fill, memory }: FilledResult, again: Uint8Array): Comparison {
  const { width, height, format, records } = memory;
  const step = pixelBytes(format);
  // A struct's padding is never written, so a record counts as one value.
  const [size, lanes] = records ? [step, 1] : [sampleBytes(format.sample), format.channels];
  const steps = records ? { pixel: 1, lane: 0 } : stepsOf(memory);
  const other = otherFill(fill);
  const [unwritten, changed] = [new Uint8Array(width * height), new Uint8Array(width * height)];
  const channels = new Set<number>();
  for (let pixel = 0; pixel < unwritten.length; pixel++) {
    for (let lane = 0; lane < lanes; lane++) {
      let [kept, differing] = [0, 0];
      const first = (pixel * steps.pixel + lane * steps.lane) * size;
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
    unwritten: areaOf(unwritten, width, height),
    channels: [...channels].sort((a, b) => a - b),
    changed: areaOf(changed, width, height),
  };
}

/** One more launch serves all of `results`. */
export async function compareFills(pass: ReadyPass, results: FilledResult[]): Promise<Comparison[]> {
  if (!results.length) return [];
  const fills = new Map(results.map(({ argument, fill }) => [argument, otherFill(fill)]));
  const refilled = pass.plan.arguments.map((argument) => {
    const pattern = fills.get(argument.name);
    if (!pattern || argument.kind !== 'memory' || argument.initial.kind !== 'fill') return argument;
    return { ...argument, initial: { ...argument.initial, pattern } };
  });
  const again = { ...pass, plan: { ...pass.plan, arguments: refilled } };
  const [, readbacks] = await pass.run.executor.launch(again, { silent: true, read: true });
  return results.map((result) => compare(result, readbacks!.get(result.argument)!.bytes));
}
