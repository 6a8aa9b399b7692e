/** Signs that a kernel counts on a value's wrapping around, in what it does with it afterwards. */
import { bare, bracketed, variableOf, type Expression } from '../syntax/tree.js';
import { isArithmetic, isUnsigned, SCALAR_BYTES, type Arithmetic } from '../syntax/types.js';
import { definitionOf } from './accesses.js';
import { flowOf, isComputed, isNegated, isOperation, isStepped, numberIn, type Carrier, type Flow } from './flow.js';
import type { Reach } from './reach.js';

/** A value on its way into a type that may be too narrow. */
interface Narrowing {
  reach: Reach;
  flow: Flow;
  value: Expression;
  /** Of the narrow type. */
  bits: number;
  isSigned: boolean;
  /** What holds it unchanged, and what is made from that. */
  copies: Set<Carrier>;
  uses: Carrier[];
}

const ORDERINGS = ['<', '<=', '>', '>='];

const isPlain = (flow: Flow, each: Carrier): boolean =>
  flow.isCopy(each) || flow.isBuiltin(each, /^(convert(?!.*_sat)|as)_/);

const isSame = (reach: Reach, a: Expression, b: Expression): boolean =>
  variableOf(a) ? variableOf(a) === variableOf(b) : reach.textOf(bare(a)) === reach.textOf(bare(b));

export function factorsOf(flow: Flow, carrier: Carrier): Expression[] {
  if (isOperation(carrier, '*', '<<')) return [carrier.left, carrier.right];
  return flow.isBuiltin(carrier, /^(mul24|mad24|mad|fma|dot)$/) ? carrier.operands.slice(0, 2) : [];
}

/** How many bits a shift, or a product or quotient with a constant, moves its left operand up. */
function shiftOf(carrier: Carrier): number {
  if (!isOperation(carrier, '<<', '>>', '*', '/')) return NaN;
  const number = numberIn(carrier.right) ?? NaN;
  const shift = /^[*/]/.test(carrier.operator) ? Math.log2(number) : number;
  return Number.isInteger(shift) ? (/^[<*]/.test(carrier.operator) ? shift : -shift) : NaN;
}

/** Whether data may be below 0 before it wraps around. Weights may be negative, and half a turn only moves a phase. */
function canBeNegative({ flow, value, bits }: Narrowing): boolean {
  const parts = [...flow.upstream([value])];
  const isSigned = (part: Carrier): boolean =>
    isOperation(part, '-')
      ? numberIn(part.right) !== 2 ** (bits - 1)
      : isComputed(part) && (isNegated(part) || (flow.isLoad(part) && !isUnsigned(part.type)));
  const isWeight = (factor: Expression): boolean => !flow.fromData.has(factor) && numberIn(factor) === undefined;
  const isWeighed = (part: Carrier): boolean => flow.fromData.has(part) && factorsOf(flow, part).some(isWeight);
  const isSum = (part: Carrier): boolean => flow.inputsOf(part).filter((each) => flow.fromData.has(each)).length > 1;
  return parts.some(isSigned) || (parts.some(isWeighed) && parts.some(isSum));
}

/**
 * A sawtooth that is mirrored where it wraps around makes a triangle wave. The magnitude of a difference of data, such as
 * a gradient, is no sign of that.
 */
function isFolded(narrowing: Narrowing): boolean {
  const { flow, value, bits, isSigned, uses } = narrowing;
  if (flow.fromData.has(value) && canBeNegative(narrowing)) return false;
  const middle = isSigned ? 0 : 2 ** (bits - 1);
  const isNear = (side: Expression, number: number): boolean => Math.abs((numberIn(side) ?? NaN) - number) <= 1;
  const hasMiddle = (sides: Expression[]): boolean => sides.some((side) => isNear(side, middle));
  const keepsShape = (each: Carrier): boolean =>
    isPlain(flow, each) ||
    (isOperation(each, '>>', '/', '*') && numberIn(each.right) !== undefined) ||
    (!isSigned && isOperation(each, '-') && hasMiddle([each.left, each.right]));
  const later = [...flow.downstream([value], keepsShape)].flatMap((each) => flow.outputsOf(each));
  const isMirror = (each: Carrier): boolean =>
    isOperation(each, '-')
      ? isNear(each.left, 2 * middle)
      : isComputed(each) && each.kind === 'unary' && ['-', '~'].includes(each.operator);
  const mirrored = flow.downstream(uses.filter(isMirror), (each) => isPlain(flow, each));
  const folds = (each: Carrier): boolean =>
    (isOperation(each, ...ORDERINGS) && mirrored.size > 0 && hasMiddle([each.left, each.right])) ||
    (flow.isBuiltin(each, /^(min|max)$/) && each.operands.some((side) => mirrored.has(side))) ||
    (flow.isBuiltin(each, /^abs_diff$/) && hasMiddle(each.operands));
  return later.some((each) => flow.isBuiltin(each, /^f?abs$/)) || uses.some(folds);
}

/** Up and straight down again, which spreads a field's sign or cuts its top bits off. */
const isShiftedBack = ({ value, uses }: Narrowing): boolean =>
  uses.length > 0 && uses.every((use) => shiftOf(use) < 0 && shiftOf(use) === -shiftOf(definitionOf(value)));

/** The bits that do not fit are taken apart: the whole part of a fixed-point number, or the other byte of a swap. */
function keepsTheRest({ reach, flow, value, bits }: Narrowing): boolean {
  const top = bare(value);
  const takes = (whole: Expression, shift: number, among: Expression[]): boolean =>
    among.some((each) => isOperation(each, '>>', '/') && shiftOf(each) === shift && isSame(reach, each.left, whole));
  const terms = isOperation(top, '+') ? [top.left, top.right].map(definitionOf) : [];
  return (
    takes(value, -bits, flow.expressions) ||
    terms.some((term) => isOperation(term, '<<', '*') && takes(term.left, shiftOf(term) - bits, terms))
  );
}

/** The kernel finds out for itself, by a sum that is less than its term, or by a copy that differs from its original. */
function isTested({ reach, value, isSigned, copies, uses }: Narrowing): boolean {
  const top = bare(value);
  const terms = !isSigned && isOperation(top, '+') && top.kind === 'binary' ? [top.left, top.right] : [];
  return uses.some((use) => {
    if (!isOperation(use, '==', '!=', ...ORDERINGS)) return false;
    const other = copies.has(use.left) ? use.right : use.left;
    const originals = isOperation(use, '==', '!=') ? [value] : terms;
    return !copies.has(other) && numberIn(other) === undefined && originals.some((each) => isSame(reach, each, other));
  });
}

/** `(ushort)(v - low) < width` tests both ends of a range at once. */
function testsRange({ flow, value, isSigned, uses }: Narrowing): boolean {
  const top = bare(value);
  const isOffset = !isSigned && isOperation(top, '-') && !flow.fromData.has(top.right);
  return isOffset && uses.length > 0 && uses.every((use) => isOperation(use, ...ORDERINGS));
}

/** Only which half of the turn it is in counts, as for stripes. */
function picksHalf(narrowing: Narrowing): boolean {
  const { bits, isSigned, uses } = narrowing;
  const middle = isSigned ? 0 : 2 ** (bits - 1);
  const isOfHalf = (use: Carrier): boolean =>
    isOperation(use, ...ORDERINGS) && [middle, middle - 1].includes(numberIn(use.right) ?? NaN);
  return uses.length > 0 && uses.every(isOfHalf) && !canBeNegative(narrowing);
}

/** A difference that is added to what was taken off gives the first value again, however both wrap. */
function isDeltaCoded({ reach, flow, value, uses }: Narrowing): boolean {
  const restores = (sum: Carrier): boolean =>
    isOperation(sum, '+') &&
    [
      [sum.left, sum.right],
      [sum.right, sum.left],
    ].some(([base, delta]) => {
      const difference = definitionOf(delta!);
      return isOperation(difference, '-') && isSame(reach, difference.right, base!);
    });
  const top = bare(value);
  return restores(top) || (isOperation(top, '-') && flow.fromData.has(top) && uses.length > 0 && uses.every(restores));
}

/** Two states of a running sum differ by the right amount, if the difference is cut to the same width. */
function isWindowOfSum({ flow, value, bits, uses }: Narrowing): boolean {
  const sumsBehind = (side: Expression): Carrier[] =>
    flow.sourcesOf([side], (each) => flow.isCopy(each)).filter((each) => isStepped(each) && isOperation(each, '+'));
  const isNarrow = ({ type }: Carrier): boolean => isArithmetic(type) && 8 * SCALAR_BYTES[type.scalar] === bits;
  const isWindow = (each: Carrier): boolean =>
    isOperation(each, '-') &&
    sumsBehind(each.left).some((sum) => sumsBehind(each.right).includes(sum)) &&
    (isNarrow(each) || flow.outputsOf(bracketed(each)).every(isNarrow));
  return isWindow(bare(value)) || (uses.length > 0 && uses.every(isWindow));
}

const SIGNS = [isFolded, picksHalf, isShiftedBack, keepsTheRest, isTested, testsRange, isDeltaCoded, isWindowOfSum];

export function wrapsOnPurpose(reach: Reach, value: Expression, target: Arithmetic): boolean {
  const flow = flowOf(reach);
  const copies = flow.downstream([value], (each) => isPlain(flow, each));
  const uses = [...copies].flatMap((each) => flow.outputsOf(each)).filter((each) => !copies.has(each));
  const bits = 8 * SCALAR_BYTES[target.scalar];
  const narrowing = { reach, flow, value, bits, isSigned: !isUnsigned(target), copies, uses };
  return SIGNS.some((sign) => sign(narrowing));
}
