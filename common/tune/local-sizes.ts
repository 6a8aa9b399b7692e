/** The local sizes that are worth trying for a launch. */
import type { Freedom } from '../profile/measurement.js';
import { product } from '../sizes.js';

/** No device gains from larger groups, though CPU drivers allow them. */
const MOST_ITEMS = 1024;
const LONGEST_SIDES = [1024, 64, 16];

export interface LocalSizes {
  /** For each dimension, in rising order. */
  sides: number[][];
  allows: (size: number[]) => boolean;
}

const rising = (values: number[]): number[] => [...new Set(values)].sort((a, b) => a - b);

export function listedLocalSizes(sizes: number[][], dimensions: number): LocalSizes {
  const fitting = sizes.filter((size) => size.slice(dimensions).every((side) => side === 1));
  const full = fitting.map((size) => Array.from({ length: dimensions }, (_, i) => size[i] ?? 1));
  const listed = new Set(full.map(String));
  return {
    sides: Array.from({ length: dimensions }, (_, i) => rising(full.map((size) => size[i]!))),
    allows: (size) => listed.has(String(size)),
  };
}

/** Powers of two or, where they must divide the global size, its divisors that lie nearest to those. */
function sidesFor(extent: number, longest: number, mustDivide: boolean): number[] {
  const powers = Array.from({ length: Math.floor(Math.log2(longest)) + 1 }, (_, i) => 2 ** i);
  if (!mustDivide) return powers.filter((side) => side < 2 * extent);
  const divisors = Array.from({ length: longest }, (_, i) => i + 1).filter((side) => extent % side === 0);
  const away = (side: number, power: number) => Math.abs(Math.log(side / power));
  return powers.map((power) => divisors.reduce((a, b) => (away(b, power) < away(a, power) ? b : a)));
}

export function usualLocalSizes(
  launch: { global: number[]; local?: number[]; mustDivide: boolean },
  { groupLimit, preferredMultiple }: Freedom,
  itemLimits: readonly number[],
): LocalSizes {
  const { global, local, mustDivide } = launch;
  const most = Math.min(groupLimit, MOST_ITEMS);
  const sides = global.map((extent, i) => {
    const longest = Math.min(most, LONGEST_SIDES[i]!, itemLimits[i] ?? 1);
    return rising([...sidesFor(extent, longest, mustDivide), ...(local ? [local[i]!] : [])]);
  });
  const largest = product(sides.map((each) => each.at(-1)!));
  // A group below the preferred multiple leaves lanes idle, but a launch may have no larger one.
  const least = largest >= 4 * preferredMultiple ? preferredMultiple : 1;
  return {
    sides,
    allows: (size) => String(size) === String(local) || (product(size) >= least && product(size) <= most),
  };
}
