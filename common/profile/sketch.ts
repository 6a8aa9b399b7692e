/** A few kilobytes of an output, from which a later profile can tell how far its own has moved. */
import * as z from 'zod';
import type { Stored } from '../run/host-protocol.js';
import { shortText } from '../view/numbers.js';
import { arraysOf, distanceOf, shapeOf } from './difference.js';

/** An output is cut into this many runs. Of each, one value is kept, and the least, the greatest and the mean. */
const RUNS = 512;
const KEPT = 4;

export const sketchSchema = z.object({
  output: z.string(),
  shape: z.string(),
  /** It holds every value. */
  isWhole: z.boolean(),
  /** Little-endian doubles. */
  figures: z.base64(),
});
export type Sketch = z.infer<typeof sketchSchema>;

function figuresOfRuns(values: ArrayLike<number | bigint>, runs: number): number[] {
  return Array.from({ length: runs }, (_, run) => {
    const [from, to] = [run, run + 1].map((each) => Math.floor((each * values.length) / runs)) as [number, number];
    let least = Infinity;
    let most = -Infinity;
    let total = 0;
    for (let i = from; i < to; i++) {
      const value = Number(values[i]);
      if (value < least) least = value;
      if (value > most) most = value;
      total += value;
    }
    return [Number(values[from + ((run * 7919) % (to - from))]), least, most, total / (to - from)];
  }).flat();
}

export function sketchOf(output: string, stored: Stored): Sketch {
  const arrays = arraysOf(stored);
  const runs = Math.ceil(RUNS / arrays.length);
  const isWhole = arrays.every(({ length }) => length <= KEPT * runs);
  const figures = arrays.flatMap((values) =>
    isWhole ? Array.from<number | bigint, number>(values, Number) : figuresOfRuns(values, runs),
  );
  const bytes = new Uint8Array(Float64Array.from(figures).buffer);
  return {
    output,
    shape: shapeOf(stored),
    isWhole,
    figures: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')),
  };
}

function figuresOf({ figures }: Sketch): Float64Array {
  const bytes = Uint8Array.from(atob(figures), (character) => character.charCodeAt(0));
  return new Float64Array(bytes.buffer, 0, bytes.length >> 3);
}

export interface OutputChange {
  output: string;
  /** Some value has moved this far. Infinite for NaN against a number, and for another shape. */
  size: number;
  /** None has moved further. */
  isExact: boolean;
  /** The largest finite magnitude in the baseline's output. */
  peak: number;
}

function changeOf(before: Sketch, after: Sketch): OutputChange {
  const [was, is] = [figuresOf(before), figuresOf(after)];
  const change = { output: after.output, size: 0, isExact: after.isWhole, peak: 0 };
  if (before.shape !== after.shape || was.length !== is.length) return { ...change, size: Infinity };
  for (const [i, value] of was.entries()) {
    if (Number.isFinite(value)) change.peak = Math.max(change.peak, Math.abs(value));
    change.size = Math.max(change.size, distanceOf(value, is[i]!));
  }
  return change;
}

/** Outputs are paired by their order, since a parameter may have been renamed. */
export const largestChange = (before: Sketch[], after: Sketch[]): OutputChange | undefined =>
  after.flatMap((each, i) => (before[i] ? changeOf(before[i], each) : [])).sort((a, b) => b.size - a.size)[0];

export function showOutputChange(change: OutputChange | undefined): string {
  if (!change?.size) return '';
  const { output, size, isExact, peak } = change;
  if (size === Infinity) return `: ${output} has another shape, or NaN or infinity in other places`;
  return `: ${output} by ${isExact ? 'up to' : 'at least'} ${shortText(size, 3)}, where its values reach ${shortText(peak, 3)}`;
}
