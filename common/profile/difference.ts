/** The largest difference between the outputs of two runs. */
import type { Column } from '../picture.js';
import type { Stored } from '../run/host-protocol.js';
import { formatText, shortText } from '../view/numbers.js';

export interface Difference {
  output: string;
  /** Infinite where one is NaN and the other not, or the shapes differ. */
  size: number;
  /** Where it lies, with both values. Empty if the outputs are equal. */
  detail: string;
}

/** Another order of additions moves a floating result by about this share of its largest value. */
export const FLOAT_TOLERANCE = 1e-5;

type Values = Column['data'];

export const arraysOf = (stored: Stored): Values[] =>
  stored.kind === 'picture' ? [stored.picture.data] : stored.table.columns.map(({ data }) => data);

export const shapeOf = (stored: Stored): string =>
  stored.kind === 'picture' ? formatText(stored.picture) : `${stored.table.rows} × ${stored.table.columns.length}`;

function placeOf(stored: Stored, array: number, index: number): string {
  if (stored.kind === 'table') return `in row ${index} of ${stored.table.columns[array]!.name}`;
  const { width, height, depth, channels } = stored.picture;
  const pixel = Math.floor(index / channels);
  const row = Math.floor(pixel / width);
  return `at (${pixel % width}, ${row % height}${depth ? `, ${Math.floor(row / height)}` : ''})${channels > 1 ? `, channel ${index % channels}` : ''}`;
}

/** NaN equals NaN, and is infinitely far from any number. */
export const distanceOf = (a: number, b: number): number =>
  a === b || (Number.isNaN(a) && Number.isNaN(b)) ? 0 : Math.abs(a - b) || Infinity;

function worstOf(got: Values, want: Values): { size: number; index: number } {
  let [size, index] = [0, 0];
  for (let i = 0; i < want.length; i++) {
    const a = got[i]!;
    const b = want[i]!;
    const apart = typeof a === 'bigint' ? Math.abs(Number(a - BigInt(b))) : distanceOf(a, Number(b));
    if (apart > size) [size, index] = [apart, i];
  }
  return { size, index };
}

function usualTolerance(values: Values): number {
  if (!(values instanceof Float32Array || values instanceof Float64Array)) return 0;
  let peak = 0;
  for (const value of values) if (Math.abs(value) > peak && Number.isFinite(value)) peak = Math.abs(value);
  return FLOAT_TOLERANCE * peak;
}

/** Differences up to `tolerance` count as none. `usual` allows none for integers, and rounding for floating values. */
export function differenceOf(
  output: string,
  got: Stored | undefined,
  want: Stored,
  tolerance: number | 'usual' = 0,
): Difference {
  if (!got || shapeOf(got) !== shapeOf(want))
    return { output, size: Infinity, detail: `is ${got ? shapeOf(got) : 'missing'} instead of ${shapeOf(want)}` };
  let largest = { output, size: 0, detail: '' };
  for (const [array, wanted] of arraysOf(want).entries()) {
    const values = arraysOf(got)[array]!;
    const { size, index } = worstOf(values, wanted);
    if (size <= largest.size || size <= (tolerance === 'usual' ? usualTolerance(wanted) : tolerance)) continue;
    const [a, b] = [values, wanted].map((each) => shortText(Number(each[index]), 8));
    largest = { output, size, detail: `is ${a} instead of ${b} ${placeOf(want, array, index)}` };
  }
  return largest;
}

export const largestOf = <T extends Difference>(differences: T[]): T | undefined =>
  differences.reduce<T | undefined>((most, each) => (most && most.size >= each.size ? most : each), undefined);
