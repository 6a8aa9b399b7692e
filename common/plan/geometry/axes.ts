/** An access taken apart by its coordinates: how far each one steps, and where the kernel stops it. */
import { perObject } from '../../per-object.js';
import { isCoordinate, isGlobalId, isUniform, type IndexedAccess } from '../../source/indexing/indexed-access.js';
import { coefficient, larger, numberOf, scaled, symbolsOf, type Polynomial } from '../../source/indexing/polynomial.js';
import { hasSide, leading } from './sizes.js';

export interface Axis {
  name: string;
  /** Positive also where it runs backwards. */
  step: Polynomial;
  isBackward: boolean;
  /** The kernel keeps the coordinate below this. */
  bound?: Polynomial;
}

/** The tightest one, where one that follows the picture goes before any other. */
export function boundOf({ limits }: Pick<IndexedAccess, 'limits'>, name: string): Polynomial | undefined {
  const bounds = limits.flatMap((limit) => {
    const factor = numberOf(coefficient(limit, name)) ?? 0;
    const others = symbolsOf(limit).filter((each) => isCoordinate(each) && each !== name);
    // `x + dx < w` bounds x, and says nothing of dx.
    if (factor <= 0 || others.some((other) => isGlobalId(other) || !isGlobalId(name))) return [];
    const bound = scaled(
      limit.filter((term) => isUniform([term])),
      -1 / factor,
    );
    return leading(bound).some((term) => term.factor > 0) ? [bound] : [];
  });
  const [first, ...others] = bounds.some(hasSide) ? bounds.filter(hasSide) : bounds;
  return first && others.reduce((least, each) => (larger(least, each) === least ? each : least), first);
}

export const axesOf = perObject((access: IndexedAccess): readonly Axis[] =>
  symbolsOf(access.offset)
    .filter(isCoordinate)
    .flatMap((name) => {
      const step = coefficient(access.offset, name);
      if (!step.length || !isUniform(step)) return [];
      const isBackward = leading(step)[0]!.factor < 0;
      return { name, step: isBackward ? scaled(step, -1) : step, isBackward, bound: boundOf(access, name) };
    }),
);

/** The bound that holds at all of these accesses. */
export function sharedBound(accesses: IndexedAccess[], name: string): Polynomial | undefined {
  const [first, ...others] = accesses.map((access) => boundOf(access, name));
  return others.reduce(larger, first);
}
