/** The compiler's options that trade exactness for speed, as one more thing to tune. */
import type { Freedom } from '../profile/measurement.js';
import type { Axis, Configuration } from './tune.js';

export const NO_OPTIONS = 'none';

export function usualBuildOptions(freedoms: Freedom[]): string[] {
  if (!freedoms.some(({ computesFloats }) => computesFloats)) return [];
  const forDoubles = freedoms.some(({ computesDoubles }) => computesDoubles) ? ['-cl-single-precision-constant'] : [];
  return ['-cl-mad-enable', '-cl-denorms-are-zero', '-cl-fast-relaxed-math', ...forDoubles];
}

export const haveSameOptions = (axes: readonly Axis[], a: Configuration, b: Configuration): boolean =>
  axes.every(({ kind, name }) => kind !== 'options' || a[name] === b[name]);
