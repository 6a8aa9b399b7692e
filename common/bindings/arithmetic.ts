/** C's types and operators on numbers. Signed integers are exact, so what would overflow is refused where it is used. */
import { fail } from '../findings/failure.js';
import { fromHalf, toHalf } from '../half.js';

/** Integers are bigints and the rest are numbers, which gives C's two kinds of division and exact 64-bit values. */
export type Value = bigint | number;

/** The common type of two is the later one. */
const NUMBER_TYPES = ['int', 'uint', 'long', 'ulong', 'float', 'double'] as const;
export type NumberType = (typeof NUMBER_TYPES)[number];
export type CastType = NumberType | 'char' | 'uchar' | 'short' | 'ushort' | 'half';

export const isFloating = (type: string): boolean => type === 'double' || type === 'float' || type === 'half';
export const isUnsigned = (type: CastType): boolean => type.startsWith('u');
export const isTrue = (value: Value): boolean => value !== 0n && value !== 0;

export const commonType = (a: NumberType, b: NumberType): NumberType =>
  NUMBER_TYPES.indexOf(a) < NUMBER_TYPES.indexOf(b) ? b : a;

export const promoted = (type: CastType): NumberType =>
  NUMBER_TYPES.find((each) => each === type) ?? (type === 'half' ? 'float' : 'int');

export const INTEGER_BITS: Partial<Record<CastType, number>> = {
  ...{ char: 8, short: 16, int: 32, long: 64 },
  ...{ uchar: 8, ushort: 16, uint: 32, ulong: 64 },
};

const INTEGER_LIMIT = 1n << 128n;

export function refuseValue(message: string, fix: string): never {
  return fail('binding-value', { message, fix });
}

export function castValue(value: Value, to: CastType): Value {
  const bits = INTEGER_BITS[to];
  const number = Number(value);
  if (!bits) return to === 'double' ? number : to === 'float' ? Math.fround(number) : fromHalf(toHalf(number));
  if (!Number.isFinite(number)) {
    refuseValue(`${value} cannot become an integer.`, 'Change the expression so that it stays finite.');
  }
  const whole = typeof value === 'bigint' ? value : BigInt(Math.trunc(value));
  return isUnsigned(to) ? BigInt.asUintN(bits, whole) : BigInt.asIntN(bits, whole);
}

const convert = (value: Value, type: NumberType): Value =>
  type === 'int' || type === 'long' ? value : castValue(value, type);

export const COMPARISONS = new Set(['<', '>', '<=', '>=', '==', '!=']);
const INTEGER_ONLY = new Set(['%', '&', '|', '^', '~', '<<', '>>']);

const DOUBLE_FUNCTIONS = new Map<string, (x: number, y: number) => number>([
  ['ceil', Math.ceil],
  ['floor', Math.floor],
  // C rounds halves away from zero, JavaScript upwards.
  ['round', (x) => Math.sign(x) * Math.round(Math.abs(x))],
  ['exp', Math.exp],
  ['log', Math.log],
  ['sqrt', Math.sqrt],
  ['sin', Math.sin],
  ['cos', Math.cos],
  // Where C has 1, JavaScript has NaN.
  ['pow', (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y)],
]);

/** The functions of one number, and of two. */
export const FUNCTIONS = [
  ['abs', 'ceil', 'floor', 'round', 'exp', 'log', 'sqrt', 'sin', 'cos'],
  ['min', 'max', 'pow', 'roundup'],
];

interface Typed {
  readonly type: NumberType;
  readonly value?: Value;
}

/** The type that an operator works in. It is undefined for one that takes each operand as it is. */
export function workingType(operator: string, operands: readonly Typed[]): NumberType | undefined {
  if (['!', '&&', '||', '<<', '>>', 'roundup'].includes(operator)) return undefined;
  if (DOUBLE_FUNCTIONS.has(operator)) return 'double';
  return commonType(operands[operator === '?' ? 1 : 0]!.type, operands.at(-1)!.type);
}

export function resultType(operator: string, operands: readonly Typed[]): NumberType {
  const floating = INTEGER_ONLY.has(operator) && operands.find(({ type }) => isFloating(type));
  if (floating) {
    refuseValue(
      `\`${operator}\` needs integers, and ${floating.value ?? 'an operand'} is a floating value.`,
      'Put (int) before it.',
    );
  }
  if (operator === '<<' || operator === '>>') return operands[0]!.type;
  if (operator === 'roundup') return 'long';
  const isOfFloats = DOUBLE_FUNCTIONS.has(operator) && operands.map(({ type }) => type).reduce(commonType) === 'float';
  if (isOfFloats) return 'float';
  return (COMPARISONS.has(operator) ? undefined : workingType(operator, operands)) ?? 'int';
}

function roundUp(value: Value, multiple: Value): bigint {
  const rounded = Math.ceil(Number(value) / Number(multiple)) * Number(multiple);
  if (multiple > 0 && Number.isInteger(rounded)) return BigInt(rounded);
  return refuseValue(`roundup(${value}, ${multiple}) has no whole result.`, 'Round up to a positive whole number.');
}

function shift(count: Value, type: NumberType): Value {
  const most = type === 'uint' ? 31 : 63;
  if (count >= 0 && count <= most) return count;
  return refuseValue(`The expression shifts by ${count} bits.`, `Shift by 0 to ${most} bits.`);
}

const divisor = (value: Value): Value =>
  value === 0n ? refuseValue('The expression divides by zero.', 'Change the divisor.') : value;

/** The operands are both bigints or both numbers, for which TypeScript has no type. */
function binary(operator: string, a: number, b: number, type: NumberType): Value | boolean {
  // prettier-ignore
  switch (operator) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / (divisor(b) as number);
    case '%': return a % (divisor(b) as number);
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '<<': return a << (shift(b, type) as number);
    case '>>': return a >> (shift(b, type) as number);
    case '<': return a < b;
    case '>': return a > b;
    case '<=': return a <= b;
    case '>=': return a >= b;
    case '==': return a === b;
    case '!=': return a !== b;
    case 'min': return a < b || Number.isNaN(b) ? a : b;
    case 'max': return a > b || Number.isNaN(b) ? a : b;
    default: return roundUp(a, b);
  }
}

function unary(operator: string, a: Value): Value | boolean {
  if (operator === '!') return !isTrue(a);
  if (operator === '~') return ~a;
  return operator === '-' || (operator === 'abs' && (a < 0 || Object.is(a, -0))) ? -a : a;
}

/** Undefined while an operand that counts has no value. `type` is that of the result. */
export function resultValue(operator: string, operands: readonly Typed[], type: NumberType): Value | undefined {
  const [first, second] = [operands[0]!.value, operands[1]?.value];
  if (first === undefined) return undefined;
  if (operator === '?') {
    const { value } = operands[isTrue(first) ? 1 : 2]!;
    return value === undefined ? undefined : convert(value, type);
  }
  const isLogical = operator === '&&' || operator === '||';
  if (isLogical && isTrue(first) === (operator === '||')) return BigInt(isTrue(first));
  if (operands.length > 1 && second === undefined) return undefined;
  if (isLogical) return BigInt(isTrue(second!));
  const working = workingType(operator, operands) ?? 'long';
  const [a, b] = [convert(first, working), convert(second ?? 0n, working)] as [number, number];
  const result =
    DOUBLE_FUNCTIONS.get(operator)?.(a, b) ??
    (second === undefined ? unary(operator, a) : binary(operator, a, b, type));
  if (typeof result === 'bigint' && (result > INTEGER_LIMIT || result < -INTEGER_LIMIT)) {
    refuseValue('The expression grows past every integer type.', 'Use smaller values, or floating ones.');
  }
  return typeof result === 'boolean' ? BigInt(result) : convert(result, type);
}
