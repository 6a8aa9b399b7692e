/** The length of an output that is indexed by what is read, by the work-group, or by nothing. */
import { brightest, globalSize, isGlobalId, isUniform, localSize } from '../../source/indexing/indexed-access.js';
import type { IndexedAccess, Split } from '../../source/indexing/indexed-access.js';
import {
  coefficient,
  constant,
  equal,
  larger,
  over,
  scaled,
  substitute,
  sum,
  symbol,
  symbolsOf,
  times,
} from '../../source/indexing/polynomial.js';
import type { Polynomial } from '../../source/indexing/polynomial.js';
import { axesOf } from './axes.js';
import { AREA, printSize } from './sizes.js';

const LOCAL_WORDS = ['local_width', 'local_height'];

const moving = ({ offset }: IndexedAccess): Polynomial => offset.filter((term) => !isUniform([term]));
const isPerGroup = (step: Polynomial): boolean =>
  step.every(({ powers }) => Object.keys(powers).some((name) => name.startsWith('#local') && powers[name]! < 0));

export const followsGroups = ({ offset }: IndexedAccess): boolean =>
  symbolsOf(offset).some((name) => isGlobalId(name) && isPerGroup(coefficient(offset, name)));

/** Whether an access goes by a pixel's place. `reads` are those of the input. */
export function followsPicture(access: IndexedAccess, reads: IndexedAccess[], splits: Split[]): boolean {
  const { offset } = access;
  const isPlace = (name: string): boolean =>
    isGlobalId(name) ||
    splits.some((each) => [each.quotient, each.remainder].includes(name) && symbolsOf(each.dividend).some(isPlace));
  return (
    symbolsOf(offset).some(
      (name) => /^(width|height|step|&)/.test(name) || (isPlace(name) && !isPerGroup(coefficient(offset, name))),
    ) ||
    axesOf(access).some(({ bound }) => bound && equal(bound, AREA)) ||
    (moving(access).length > 0 && reads.some((read) => equal(moving(read), moving(access))))
  );
}

/** In elements of `unit` samples. `global` is the launch's size, and `input` the parameter that takes the picture. */
export function tableLength(
  accesses: IndexedAccess[],
  unit: number,
  global: (Polynomial | undefined)[],
  input?: string,
): string | undefined {
  const names = new Map([[brightest(input ?? ''), symbol('white')]]);
  LOCAL_WORDS.forEach((word, dimension) => {
    const size = global[dimension] && printSize(over(global[dimension], symbol(word))!, 'up');
    names.set(localSize(dimension), symbol(word));
    if (size) names.set(globalSize(dimension), times(symbol(`(${size})`), symbol(word)));
  });
  const [first, ...others] = accesses.map(({ last, bytes }) => last && substitute(sum(last, constant(bytes)), names));
  const end = others.reduce(larger, first);
  return (
    end &&
    printSize(scaled(end, 1 / unit), symbolsOf(end).length ? 'down' : 'up')?.replace(/^\((\([^()]*\) \/ \w+)\)$/, '$1')
  );
}
