/** Arithmetic in C and C++, and in Python. */
import { isFloating, isUnsigned, type CastType } from '../../../common/bindings/arithmetic.js';
import type { Formula } from '../../../common/bindings/formula.js';
import { shortestFloat } from '../../../common/digits.js';
import { sampleBytes, sampleOf, type Sample } from '../../../common/plan/layout.js';
import { asTruth, decimal, isCall, isLiteral, isSigned, isTruth, RANK } from './formula.js';
import type { Notation, Operation, Printed } from './formula.js';
import { isSetting, nodesOf } from './variables.js';

/** A half is its bits. */
export function cType(sample: Sample): string {
  if (sample === 'f32' || sample === 'f64') return sample === 'f32' ? 'float' : 'double';
  return `${sample.startsWith('i') ? '' : 'u'}int${8 * sampleBytes(sample)}_t`;
}

export const cHalf = (text: string): string => `cl_half_from_double(${text}, CL_HALF_RTE)`;

/** Whether C works it out in 64 bits. A literal has 32, and so has the size of an OpenCV matrix. */
function isWide(formula: Formula): boolean {
  if (formula.kind === 'cast') return formula.to === 'long';
  if (formula.kind !== 'operation') return formula.kind !== 'number' && formula.kind !== 'size';
  if (['<<', '>>', 'abs', 'roundup'].includes(formula.operator)) return true;
  return !isTruth(formula) && formula.operands.slice(formula.operator === '?' ? 1 : 0).some(isWide);
}

function widened(formula: Operation): Operation {
  const { operator, operands, value = Infinity } = formula;
  const [first, ...rest] = operands as [Formula, ...Formula[]];
  const mayOverflow = Math.abs(Number(value)) >= 2 ** 31 || (operator === '*' && !operands.every(isLiteral));
  const isNarrow = /^(<<|>>)$/.test(operator)
    ? !isWide(first)
    : /^[-+*/]$/.test(operator) && mayOverflow && !operands.some(isWide);
  if (!isSigned(formula) || !isNarrow) return formula;
  return { ...formula, operands: [{ kind: 'cast', to: 'long', type: 'long', operand: first }, ...rest] };
}

export const C_NOTATION: Notation = {
  literal({ value, type }) {
    if (typeof value === 'bigint') {
      if (value === -(2n ** 63n)) return 'INT64_MIN';
      if (value !== BigInt.asUintN(64, value) && value !== BigInt.asIntN(64, value)) return `${value}.0`;
      return `${value}${type === 'ulong' || value >= 2n ** 63n ? 'ULL' : type === 'uint' ? 'U' : ''}`;
    }
    if (Number.isFinite(value)) return type === 'float' ? `${decimal(shortestFloat(value))}f` : decimal(value);
    return `${type === 'float' ? '' : '(double)'}${value < 0 ? '-' : ''}${value ? 'INFINITY' : 'NAN'}`;
  },

  cast(operand, to, printer) {
    if (to === 'half') return [`cl_half_to_float(${cHalf(printer.print(operand))})`, RANK.atom];
    // Only an integer is sure to wrap around.
    const through = isFloating(operand.type) && !isFloating(to) && to !== 'long' ? '(int64_t)' : '';
    return [`(${cType(sampleOf(to))})${through}${printer.print(operand, RANK.prefix)}`, RANK.prefix];
  },

  operation(formula, printer) {
    const { operator, operands, type } = formula;
    if (operator === '?') {
      const [condition, yes, no] = operands.map((each) => printer.print(each, RANK.comparison));
      return [`${condition} ? ${yes} : ${no}`, RANK.loose];
    }
    if (!isCall(formula)) return printer.symbolic(widened(formula));
    if (operator === 'abs' && isUnsigned(type)) return printer.ranked(operands[0]!);
    const names: Record<string, string> = isFloating(type)
      ? { min: 'fmin', max: 'fmax', abs: 'fabs' }
      : { min: 'MIN', max: 'MAX', abs: 'llabs', roundup: 'round_up' };
    const call = printer.call(names[operator] ?? operator, operands);
    return type === 'float' ? [`(float)${call[0]}`, RANK.prefix] : call;
  },
};

export const numpyType = (sample: Sample): string =>
  `np.${{ u: 'uint', i: 'int', f: 'float' }[sample.charAt(0)]!}${8 * sampleBytes(sample)}`;

const narrowed = ([text]: Printed, to: CastType): Printed => [`c_cast(${text}, ${numpyType(sampleOf(to))})`, RANK.atom];

/** Python's `//` and `%` are C's only for operands that are never negative. */
const isNatural = (formula: Formula): boolean =>
  isUnsigned(formula.type) ||
  nodesOf(formula).every((node) =>
    node.kind === 'operation'
      ? ['+', '*', '/', '%', 'roundup'].includes(node.operator) && node.operands.length === 2
      : node.kind !== 'cast' && node.kind !== 'element' && !isSetting(node) && (node.value ?? 0) >= 0,
  );

export const PYTHON_NOTATION: Notation = {
  literal({ value }) {
    if (typeof value === 'bigint') return `${value}`;
    return Number.isFinite(value) ? decimal(value) : `${value < 0 ? '-' : ''}math.${value ? 'inf' : 'nan'}`;
  },

  cast(operand, to, printer) {
    if (to === 'double') return printer.call('float', [operand]);
    if (to === 'long' && operand.type !== 'ulong') return printer.call('int', [operand]);
    return narrowed(printer.ranked(operand), to);
  },

  operation(formula, printer) {
    const { operator, operands, type } = formula;
    const [a, b] = operands as [Formula, Formula];
    const isFloat = isFloating(type);
    const exactly = (): Printed => {
      if (operator === '?') {
        const [condition, yes, no] = operands.map((each) => printer.print(each, RANK.comparison));
        return [`${yes} if ${condition} else ${no}`, RANK.loose];
      }
      if (operator === '!') return [`not ${printer.print(a, RANK.atom)}`, RANK.loose];
      if (operator === '&&' || operator === '||') {
        return printer.symbolic({ ...formula, operands: operands.map(asTruth) }, operator === '&&' ? 'and' : 'or');
      }
      if (operator === '/' && isFloat) {
        return isLiteral(b) && b.value ? printer.symbolic(formula) : printer.call('divide', operands);
      }
      if (operator === '/' || operator === '%') {
        if (operands.every(isNatural)) return printer.symbolic(formula, operator === '/' ? '//' : '%');
        return printer.call(operator === '/' ? 'c_div' : 'c_mod', operands);
      }
      const names: Record<string, string> = { round: 'c_round', roundup: 'round_up' };
      if (isFloat) Object.assign(names, { min: 'fmin', max: 'fmax' });
      return isCall(formula) ? printer.call(names[operator] ?? operator, operands) : printer.symbolic(formula);
    };
    const isExact = isSigned(formula) || type === 'double' || ['?', 'min', 'max', 'abs'].includes(operator);
    return isExact ? exactly() : narrowed(exactly(), type);
  },
};
