/** Takes the steps from slice to slice out of a kernel's accesses, which leaves those of a kernel for a plane. */
import { globalId, isUniform, type IndexedAccess, type Indexing } from '../../source/indexing/indexed-access.js';
import { coefficient, numberOf, over, ratio, symbolsOf, type Polynomial } from '../../source/indexing/polynomial.js';
import { leading, sidesIn } from './sizes.js';

const inPlane = (offset: Polynomial): Polynomial => offset.filter((term) => sidesIn(term) < 2);

export const withinSlice = ({ accesses, splits }: Indexing): Indexing => ({
  accesses: accesses.map((each) => ({ ...each, offset: inPlane(each.offset), last: each.last && inPlane(each.last) })),
  splits,
});

/** Whether an access goes from slice to slice, or may do so. */
export const crossesSlices = ({ offset }: IndexedAccess): boolean =>
  offset.some((term) => sidesIn(term) > 1 && !isUniform([term])) ||
  symbolsOf(offset).some((name) => name === globalId(2) || (/^@\d/.test(name) && !offset.some(sidesIn)));

/** The slices that these accesses move on by for each step of dimension 2. `slice` is the samples of one. */
export function slicesPerId(accesses: IndexedAccess[], slice: Polynomial, { splits }: Indexing): number | undefined {
  const id = globalId(2);
  const steps = accesses.map(({ offset }) => {
    const split = splits.find(
      (each) => symbolsOf(each.dividend).includes(id) && symbolsOf(offset).includes(each.quotient),
    );
    const step = coefficient(offset, split?.quotient ?? id);
    const per = split ? numberOf(over(coefficient(split.dividend, id), split.divisor)) : 1;
    return step.length && per ? Math.abs((ratio(leading(step), leading(slice)) ?? NaN) * per) : NaN;
  });
  const [first, other] = new Set(steps.filter(Number.isFinite));
  return other === undefined ? first : undefined;
}
