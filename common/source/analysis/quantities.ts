/** Tells an integer whose size matters, such as a fixed-point sum, from a hash, a phase or a packed word. */
import { perObject } from '../../per-object.js';
import { COMPARISONS } from '../syntax/constants.js';
import { spaceOf } from '../syntax/operators.js';
import { bare, variableOf, type Expression } from '../syntax/tree.js';
import {
  bytesOf,
  isArithmetic,
  isFloating,
  isInteger,
  isUnsigned,
  SCALAR_BYTES,
  type Arithmetic,
} from '../syntax/types.js';
import { definitionOf } from './accesses.js';
import { factorsOf, wrapsOnPurpose } from './deliberate-wraps.js';
import { isInLoop } from './effects.js';
import {
  addressingIn,
  flowOf,
  isComputed,
  isOperation,
  isStepped,
  numberIn,
  type Carrier,
  type Flow,
  type Operation,
} from './flow.js';
import type { Reach } from './reach.js';

/** An odd factor of this size scatters its operand over a 16-bit word. */
const SCATTERING = 1 << 14;
/** No weight in fixed point is this large. */
const BEYOND_WEIGHTS = 1 << 24;
/** A smaller factor scatters a position, or does so among others like it. */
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
  const limits = flow.builtinCalls(/^(convert_\w+_sat\w*|clamp|min|max)$/);
  const measuring = [
    ...expressions.flatMap((node) => (isOperation(node, '>>', '/') ? node.left : isFloating(node.type) ? node : [])),
    ...expressions.flatMap((node) => (isOrdering(node) ? [node.left, node.right] : [])),
    ...limits,
  ];
  const periodic = [...expressions.filter(isMasking), ...flow.builtinCalls(/^(native_|half_)?(sin|cos|sincos)(pi)?$/)];
  return {
    measured: flow.upstream(measuring, (each) => !isMasking(each) && !isTest(each)),
    limited: flow.upstream(limits, (each) => !isMasking(each) && !isTest(each)),
    modular: new Set([
      ...flow.downstream(mixing, (each) => !isTest(each)),
      ...flow.upstream(mixing, (each) => !isTest(each)),
      ...flow.upstream(periodic, (each) => !isTest(each) && (!isScaling(each) || isFloating(each.type))),
    ]),
  };
});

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
  if (!isOfData || large.length > 3 || large.some((each) => each >= BEYOND_WEIGHTS)) return true;
  return target.scalar !== 'short' && large.some((each) => each >= SCATTERING);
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

/**
 * Whether the bits that `value` loses are dropped anyway, as those of a sawtooth or a phase are: all that is made from it
 * ends in a byte or picks from a short table, and no shift on the way reaches past the top of `target`. Or it
 * is taken as a share of a whole turn.
 */
function losesNothing(flow: Flow, value: Expression, target: Arithmetic): boolean {
  const bits = 8 * SCALAR_BYTES[target.scalar];
  const isPlain = (each: Carrier): boolean => flow.isCopy(each) || flow.isBuiltin(each, /^convert_(?!.*_sat)/);
  const isByte = (each: Carrier): boolean =>
    isPlain(each) && isInteger(each.type) && isArithmetic(each.type) && SCALAR_BYTES[each.type.scalar] === 1;
  const wrapsAlike = (each: Carrier): boolean =>
    !isByte(each) && (isPlain(each) || (isInteger(each.type) && isOperation(each, '+', '-', '*', '<<', '&', '|')));
  const isOfTurn = (each: Carrier): boolean =>
    isUnsigned(target) &&
    ((isOrdering(each) && numberIn(each.right) === 2 ** (bits - 1)) ||
      (isOperation(each, '/', '*') &&
        isFloating(each.type) &&
        numberIn(each.right) === 2 ** (each.operator.startsWith('/') ? bits : -bits)));
  function holds(start: Carrier, sound: number): boolean {
    const same = flow.downstream([start], wrapsAlike);
    const escapes = (each: Carrier): boolean => {
      if (!isComputed(each)) return false;
      const { parent } = each;
      if (parent?.kind === 'index' && parent.index === each)
        return parent.base.type.kind !== 'array' || (parent.base.type.length ?? Infinity) > 2 ** sound;
      return each.kind === 'assign' && spaceOf(each.left) === 'global';
    };
    const isSound = (next: Carrier): boolean => {
      if (wrapsAlike(next) || (isByte(next) && sound >= 8) || (sound === bits && isOfTurn(next))) return true;
      if (
        !isOperation(next, '>>', '/') ||
        isFloating(next.type) ||
        (next.operator.startsWith('/') && !isUnsigned(target))
      )
        return false;
      const by = numberIn(next.right) ?? 0;
      const shift = next.operator.startsWith('/') ? Math.log2(by) : by;
      return sound === bits && shift > 0 && Number.isInteger(shift) && holds(next, sound - shift);
    };
    return [...same].every((each) => !escapes(each) && flow.outputsOf(each).every(isSound));
  }
  return holds(value, bits);
}

/** Whether the result is spoilt if `value` wraps around in `target`. Bytes wrap on purpose too often to tell. */
export function isQuantity(reach: Reach, value: Expression, target: Arithmetic): boolean {
  const flow = flowOf(reach);
  const { measured, limited, modular } = usesIn(reach);
  if (SCALAR_BYTES[target.scalar] < 2 || modular.has(value) || joinsBytes(value) || turnsRound(value, target))
    return false;
  const isSigned = !isUnsigned(target);
  if ((!isSigned && !flow.fromData.has(value)) || losesNothing(flow, value, target)) return false;
  if (wrapsOnPurpose(reach, value, target)) return false;

  const top = bare(value);
  const isExact = (each: Carrier): boolean => !isScaling(each) && !isOperation(each, '|', '&', '%') && !isTest(each);
  const start = isOperation(top, '>>', '/') && isOperation(bare(top.left), '*', '+', '<<') ? bare(top.left) : top;
  if (!isExact(start)) return false;
  const parts = [...flow.upstream([start], isExact)];
  const products = parts.filter((part) => factorsOf(flow, part).length > 0);
  const later = flow.downstream([value], isExact);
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
  const isOfPlace = (each: Carrier): boolean => flow.fromPlace.has(each) && !flow.fromData.has(each);
  const isRamp = !flow.fromData.has(value) && products.every((each) => !factorsOf(flow, each).every(isOfPlace));
  if (isRamp && start === top && !addressingIn(reach).has(value) && !limited.has(value)) return false;
  const rolls = (product: Carrier): boolean =>
    later.has(product) &&
    factorsOf(flow, product).some((factor) => {
      const number = numberIn(factor);
      if (number === undefined)
        return !flow.fromData.has(factor) && factorsOf(flow, product).some((other) => later.has(other));
      return isOdd(number) || isOperation(product, '<<');
    });
  const rounds = products.filter(rolls).filter(isComputed);
  const calls = rounds.flatMap((round) => reach.callsOf(reach.ownerOf(round)?.name ?? ''));
  const isRepeated = rounds.length > 1 || calls.length > 1 || [...rounds, ...calls].some(isInLoop);
  // What is scaled down in each round is a running mean, and no hash.
  if (isRepeated && start === top) return false;
  if (start !== top || measured.has(value)) return true;
  const isKept = [...later].some((each) => !isComputed(each) || each.kind === 'assign');
  // A checksum weighs each value by its place.
  const isCounted = (factor: Expression): boolean =>
    !flow.fromData.has(factor) && [...flow.upstream([factor])].some((each) => isOfPlace(each) || isStepped(each));
  return target.scalar === 'short' && isKept && flow.fromData.has(value) && !factors.some(isCounted);
}
