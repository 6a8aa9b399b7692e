/** Integers that are exact and linear in a work-item's place, over a box of work-items. */
import type { CType } from '../facts.js';
import { integerRange, isInteger } from '../syntax/types.js';

/** The first and last value of each coordinate. */
export type Box = readonly (readonly [number, number])[];

export interface Affine {
  base: number;
  /** What each coordinate is multiplied by. A missing one is 0. */
  steps: readonly number[];
}

export const fixed = (base: number): Affine => ({ base, steps: [] });

/** A coordinate that has one value in the box is that number. */
export function coordinate(box: Box, at: number): Affine {
  const [first, last] = box[at]!;
  return first === last ? fixed(first) : { base: 0, steps: box.map((_, i) => Number(i === at)) };
}

/** `a + b × factor`. */
export function plus(a: Affine, b: Affine, factor = 1): Affine {
  const longer = a.steps.length < b.steps.length ? b : a;
  const steps = longer.steps.map((_, i) => (a.steps[i] ?? 0) + (b.steps[i] ?? 0) * factor);
  return { base: a.base + b.base * factor, steps };
}

export const numberIn = ({ base, steps }: Affine): number | undefined => (steps.some(Boolean) ? undefined : base);

export function rangeIn(box: Box, { base, steps }: Affine): [number, number] {
  let [low, high] = [base, base];
  steps.forEach((step, i) => {
    low += step * box[i]![step < 0 ? 1 : 0];
    high += step * box[i]![step < 0 ? 0 : 1];
  });
  return [low, high];
}

export function isWithin(box: Box, value: Affine, least: number, most: number): boolean {
  const [low, high] = rangeIn(box, value);
  return least <= low && high <= most;
}

/** Undefined where a work-item's value would wrap around. 64 bits count as 32, which is all that some size_t have. */
export function fitted(box: Box, value: Affine | undefined, type: CType): Affine | undefined {
  if (!value || !('scalar' in type) || !isInteger(type)) return undefined;
  const [least, most] = integerRange(type.scalar === 'long' ? 'int' : type.scalar === 'ulong' ? 'uint' : type.scalar);
  return isWithin(box, value, Number(least), Number(most)) ? value : undefined;
}

export function arithmetic(operator: string, a: Affine, b: Affine): Affine | undefined {
  const [left, right] = [numberIn(a), numberIn(b)];
  if (operator === '+' || operator === '-') return plus(a, b, operator === '+' ? 1 : -1);
  if (operator === '*' && left !== undefined) return plus(fixed(0), b, left);
  if (right === undefined) return undefined;
  if (operator === '*') return plus(fixed(0), a, right);
  // A shift count is taken modulo the width of the type, which may be 8 bits.
  const power = right >= 0 && right < 8 ? 2 ** right : undefined;
  if (operator === '<<') return power === undefined ? undefined : plus(fixed(0), a, power);
  const divisor = operator === '>>' ? power : operator === '/' || operator === '%' ? right : undefined;
  if (left === undefined || left < 0 || !divisor || divisor < 0) return undefined;
  return fixed(operator === '%' ? left % divisor : Math.floor(left / divisor));
}

/** Parts of the box, cut where `value` passes 0 along the coordinate that moves it most. Undefined if none is smaller. */
export function cutAtZero(box: Box, value: Affine): Box[] | undefined {
  const sizes = value.steps.map(Math.abs);
  const at = sizes.indexOf(Math.max(...sizes));
  const [first, last] = box[at]!;
  const step = value.steps[at]!;
  const rest = rangeIn(box, { base: value.base, steps: value.steps.with(at, 0) });
  const crossings = rest.map((each) => (step > 0 ? Math.ceil(-each / step) : Math.floor(-each / step) + 1));
  const cuts = [...new Set(crossings)].filter((cut) => first < cut && cut <= last).sort((a, b) => a - b);
  if (!cuts.length) return undefined;
  return [first, ...cuts].map((from, i) => box.with(at, [from, (cuts[i] ?? last + 1) - 1]));
}
