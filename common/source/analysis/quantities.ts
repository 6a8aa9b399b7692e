/** Tells an integer whose size matters, such as a fixed-point sum, from a hash, a phase or a packed word. */
import { perObject } from '../../per-object.js';
import { COMPARISONS } from '../syntax/constants.js';
import { bare, variableOf, type Expression } from '../syntax/tree.js';
import { bytesOf, isFloating, isUnsigned, SCALAR_BYTES, type Arithmetic } from '../syntax/types.js';
import { definitionOf } from './accesses.js';
import { isInLoop } from './effects.js';
import { flowOf, isComputed, isOperation, numberIn, type Carrier, type Flow, type Operation } from './flow.js';
import type { Reach } from './reach.js';

/** An odd factor of this size scatters its operand over a 16-bit word. */
const SCATTERING = 1 << 14;
/** So does a smaller one, of a position or among others like it. */
const LARGE = 1 << 10;

const isOdd = (number: number): boolean => Math.abs(number % 2) === 1;

const isScaling = (carrier: Carrier): boolean => isOperation(carrier, '>>', '/');
const isTest = (carrier: Carrier): boolean => isOperation(carrier, ...COMPARISONS.keys()) && carrier.kind === 'binary';
const isOrdering = (carrier: Carrier): carrier is Operation => isOperation(carrier, '<', '<=', '>', '>=');
const isMasking = (carrier: Carrier): boolean => isOperation(carrier, '&', '%');

const usesIn = perObject((reach: Reach) => {
  const flow = flowOf(reach);
  const { expressions } = flow;
  const mixing = [...expressions.filter((node) => isOperation(node, '^')), ...flow.builtinCalls(/^rotate$/)];
  const measuring = [
    ...expressions.flatMap((node) => (isOperation(node, '>>', '/') ? node.left : isFloating(node.type) ? node : [])),
    ...expressions.flatMap((node) => (isOrdering(node) ? [node.left, node.right] : [])),
    ...flow.builtinCalls(/^(convert_\w+_sat\w*|clamp|min|max)$/),
  ];
  const periodic = [...expressions.filter(isMasking), ...flow.builtinCalls(/^(native_|half_)?(sin|cos|sincos)(pi)?$/)];
  return {
    measured: flow.upstream(measuring, (each) => !isMasking(each) && !isTest(each)),
    modular: new Set([
      ...flow.downstream(mixing, (each) => !isTest(each)),
      ...flow.upstream(mixing, (each) => !isTest(each)),
      ...flow.upstream(periodic, (each) => !isTest(each) && (!isScaling(each) || isFloating(each.type))),
    ]),
  };
});

function factorsOf(flow: Flow, carrier: Carrier): Expression[] {
  if (isOperation(carrier, '*', '<<')) return [carrier.left, carrier.right];
  return flow.isBuiltin(carrier, /^(mul24|mad24|mad|fma|dot)$/) ? carrier.operands.slice(0, 2) : [];
}

/** The numbers that a factor can be: a constant, or the entries of a table. */
function numbersIn(factor: Expression): (number | undefined)[] {
  const node = bare(factor);
  const table = node.kind === 'index' ? variableOf(node.base)?.initializer : undefined;
  return table?.kind === 'list' ? table.operands.map(numberIn) : [numberIn(factor)];
}

/** The large factors of a hash are all odd, as weights seldom are. */
function scatters(factors: Expression[], target: Arithmetic, isOfData: boolean): boolean {
  const large = factors.flatMap(numbersIn).flatMap((each = 0) => (Math.abs(each) >= LARGE ? Math.abs(each) : []));
  if (large.length === 0 || !large.every(isOdd)) return false;
  return !isOfData || large.length > 3 || (target.scalar !== 'short' && large.some((each) => each >= SCATTERING));
}

/** `high * 256 + low` puts a sample together, sign and all. */
function joinsBytes(value: Expression): boolean {
  const node = definitionOf(value);
  const isByte = ({ type }: Expression): boolean => type.kind === 'scalar' && type.scalar === 'uchar';
  const isHigh = (part: Expression): boolean =>
    isOperation(part, '<<', '*') &&
    [part.left, part.right].some((each) => numberIn(each) === (part.operator === '*' ? 256 : 8));
  return isOperation(node, '+') && [node.left, node.right].map(bare).every((each) => isByte(each) || isHigh(each));
}

/** `u + 32768` turns an unsigned sample into a signed one, and an offset far too large for rounding turns a hue. */
function turnsRound(value: Expression, target: Arithmetic): boolean {
  const node = bare(value);
  if (!isOperation(node, '+', '-') || node.kind !== 'binary' || SCALAR_BYTES[target.scalar] !== 2) return false;
  const offset = numberIn(node.right) ?? 0;
  return bytesOf(node.left.type) === 2
    ? offset === 2 ** 15
    : isUnsigned(target) && isOperation(bare(node.left), '*') && offset >= 2 ** 12;
}

/** Whether the result is spoilt if `value` wraps around in `target`. Bytes wrap on purpose too often to tell. */
export function isQuantity(reach: Reach, value: Expression, target: Arithmetic): boolean {
  const flow = flowOf(reach);
  const { measured, modular } = usesIn(reach);
  if (SCALAR_BYTES[target.scalar] < 2 || modular.has(value) || joinsBytes(value) || turnsRound(value, target))
    return false;
  const isSigned = !isUnsigned(target);
  if (!isSigned && !flow.fromData.has(value)) return false;

  const top = bare(value);
  const isArithmetic = (each: Carrier): boolean =>
    !isScaling(each) && !isOperation(each, '|', '&', '%') && !isTest(each);
  const start = isOperation(top, '>>', '/') && isOperation(bare(top.left), '*', '+', '<<') ? bare(top.left) : top;
  if (!isArithmetic(start)) return false;
  const parts = [...flow.upstream([start], isArithmetic)];
  const products = parts.filter((part) => factorsOf(flow, part).length > 0);
  const later = flow.downstream([value], isArithmetic);
  if (products.length === 0) {
    const isSum = (part: Carrier) =>
      isOperation(part, '+') && [part.left, part.right].every((e) => flow.fromData.has(e));
    // The difference of two sums that have wrapped around is right.
    const isDifference = (part: Carrier) =>
      isOperation(part, '-') && (parts.includes(part) || (later.has(part.left) && later.has(part.right)));
    return measured.has(value) && parts.some(isSum) && ![...parts, ...later].some(isDifference);
  }

  const factors = products.flatMap((product) => factorsOf(flow, product));
  if (scatters(factors, target, flow.fromData.has(value))) return false;
  // What is scaled down in each round is a running mean, and no hash.
  const isRepeated =
    start === top && (!isSigned || [value, ...reach.callsOf(reach.ownerOf(value)?.name ?? '')].some(isInLoop));
  const rolls = (product: Carrier): boolean =>
    later.has(product) &&
    factorsOf(flow, product).some((factor) => {
      const number = numberIn(factor);
      if (number === undefined)
        return !flow.fromData.has(factor) && factorsOf(flow, product).some((other) => later.has(other));
      return isOdd(number) || isOperation(product, '<<');
    });
  if (isRepeated && products.some(rolls)) return false;
  const isKept = [...later].some((each) => !isComputed(each) || each.kind === 'assign');
  return start !== top || measured.has(value) || (target.scalar === 'short' && isKept && flow.fromData.has(value));
}
