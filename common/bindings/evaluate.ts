/** C's arithmetic over parsed expressions. Only a cast wraps: a result that does not fit is refused where it is used. */
import { fail } from '../findings/failure.js';
import { isOutputName, type Expression, type Value } from './expression.js';

const MEASURES = ['width', 'height', 'channels', 'step', 'count', 'slope', 'intercept'] as const;
export type Measure = (typeof MEASURES)[number];

export interface Scope {
  /** Undefined for a name that it does not know. */
  value(name: string): Value | undefined;
  /** `width(dst)` and its kin: a size of another parameter's memory. */
  measure(measure: Measure, parameter: string): Value;
  /** One value of an earlier pass's output. */
  element(output: string, index: number, member?: string): Value;
}

const CONSTANTS = new Map<string, Value>([
  ['true', 1n],
  ['false', 0n],
  ['M_PI', Math.PI],
  ['M_PI_F', Math.PI],
  ['INFINITY', Infinity],
  ['NAN', NaN],
  ['FLT_MAX', 3.4028234663852886e38],
]);

const FLOAT_FUNCTIONS = new Map<string, (x: number) => number>([
  ['ceil', Math.ceil],
  ['floor', Math.floor],
  // C rounds halves away from zero, JavaScript upwards.
  ['round', (x) => Math.sign(x) * Math.round(Math.abs(x))],
  ['exp', Math.exp],
  ['log', Math.log],
  ['sqrt', Math.sqrt],
  ['sin', Math.sin],
  ['cos', Math.cos],
]);

const PAIR_FUNCTIONS = new Map<string, (a: Value, b: Value) => Value>([
  ['min', (a, b) => alike(a < b ? a : b, a, b)],
  ['max', (a, b) => alike(a > b ? a : b, a, b)],
  ['pow', (a, b) => Number(a) ** Number(b)],
  ['roundup', roundUp],
]);

/** A constant or a function, which means the same in every scope. */
export const isMathsName = (name: string): boolean =>
  name === 'abs' || CONSTANTS.has(name) || FLOAT_FUNCTIONS.has(name) || PAIR_FUNCTIONS.has(name);

const INTEGER_LIMIT = 1n << 128n;

function refuse(message: string, fix: string): never {
  return fail('binding-value', { message, fix });
}

const alike = (result: Value, a: Value, b: Value): Value => (typeof a === typeof b ? result : Number(result));

function roundUp(value: Value, multiple: Value): bigint {
  const rounded = Math.ceil(Number(value) / Number(multiple)) * Number(multiple);
  if (multiple > 0 && Number.isInteger(rounded)) return BigInt(rounded);
  return refuse(`roundup(${value}, ${multiple}) has no whole result.`, 'Round up to a positive whole number.');
}

function integer(value: Value, operator: string): bigint {
  if (typeof value === 'bigint') return value;
  return refuse(`\`${operator}\` needs integers, and ${value} is a floating value.`, 'Put (int) before it.');
}

function divisor(value: Value, operator: string): bigint {
  return integer(value, operator) || refuse('The expression divides by zero.', 'Change the divisor.');
}

function shift(value: Value, operator: string): bigint {
  if (value >= 0 && value < 64) return integer(value, operator);
  return refuse(`The expression shifts by ${value} bits.`, 'Shift by 0 to 63 bits.');
}

function arithmetic(operator: string, a: Value, b: Value): Value | boolean {
  const whole = typeof a === 'bigint' && typeof b === 'bigint';
  // prettier-ignore
  switch (operator) {
    case '+': return whole ? a + b : Number(a) + Number(b);
    case '-': return whole ? a - b : Number(a) - Number(b);
    case '*': return whole ? a * b : Number(a) * Number(b);
    case '/': return whole ? a / divisor(b, operator) : Number(a) / Number(b);
    case '%': return integer(a, operator) % divisor(b, operator);
    case '&': return integer(a, operator) & integer(b, operator);
    case '|': return integer(a, operator) | integer(b, operator);
    case '^': return integer(a, operator) ^ integer(b, operator);
    case '<<': return integer(a, operator) << shift(b, operator);
    case '>>': return integer(a, operator) >> shift(b, operator);
    case '<': return a < b;
    case '>': return a > b;
    case '<=': return a <= b;
    case '>=': return a >= b;
    case '==': return a <= b && a >= b;
    default: return !(a <= b && a >= b);
  }
}

const isTrue = (value: Value): boolean => Number(value) !== 0;

function binary(operator: string, [left, right]: [Expression, Expression], scope: Scope): Value {
  const a = evaluate(left, scope);
  if (operator === '&&') return BigInt(isTrue(a) && isTrue(evaluate(right, scope)));
  if (operator === '||') return BigInt(isTrue(a) || isTrue(evaluate(right, scope)));
  const result = arithmetic(operator, a, evaluate(right, scope));
  if (typeof result === 'boolean') return BigInt(result);
  if (typeof result === 'bigint' && (result > INTEGER_LIMIT || result < -INTEGER_LIMIT)) {
    refuse('The expression grows past every integer type.', 'Use smaller values, or floating ones.');
  }
  return result;
}

function unary(operator: string, value: Value): Value {
  if (operator === '!') return BigInt(!isTrue(value));
  if (operator === '~') return ~integer(value, operator);
  return operator === '-' ? -value : value;
}

function truncate(value: Value): bigint {
  if (typeof value === 'bigint') return value;
  if (Number.isFinite(value)) return BigInt(Math.trunc(value));
  return refuse(`${value} cannot become an integer.`, 'Change the expression so that it stays finite.');
}

const INTEGER_BITS: Record<string, number> = { char: 8, short: 16, int: 32, long: 64 };

function cast(value: Value, to: string): Value {
  const bits = INTEGER_BITS[to.replace(/^u/, '')];
  if (!bits) return Number(value);
  return to.startsWith('u') ? BigInt.asUintN(bits, truncate(value)) : BigInt.asIntN(bits, truncate(value));
}

/** As far as its text tells, since the branch of a `?:` that is not taken must not be evaluated. */
function isFloating(expression: Expression): boolean {
  // prettier-ignore
  switch (expression.kind) {
    case 'number': return typeof expression.value === 'number';
    case 'cast': return typeof cast(0n, expression.to) === 'number';
    case 'unary': return '+-'.includes(expression.operator) && isFloating(expression.operand);
    case 'binary': return '+-*/'.includes(expression.operator) && expression.operands.some(isFloating);
    case 'conditional': return expression.operands.slice(1).some(isFloating);
    default: return false;
  }
}

function call(name: string, operands: Expression[], scope: Scope): Value {
  const [first, second] = operands;
  const measure = MEASURES.find((each) => each === name);
  if (measure && first?.kind === 'name' && !second) return scope.measure(measure, first.name);
  const single = FLOAT_FUNCTIONS.get(name);
  if (single && first && !second) return single(Number(evaluate(first, scope)));
  if (name === 'abs' && first && !second) {
    const value = evaluate(first, scope);
    return value < 0 ? -value : value;
  }
  const pair = PAIR_FUNCTIONS.get(name);
  if (pair && first && second && operands.length === 2) return pair(evaluate(first, scope), evaluate(second, scope));
  return refuse(
    `${name}() with ${operands.length} argument${operands.length === 1 ? '' : 's'} does not give a number.`,
    `Of one number there are abs, ${[...FLOAT_FUNCTIONS.keys()].join(', ')}; of two, ` +
      `${[...PAIR_FUNCTIONS.keys()].join(', ')}; of a buffer or image parameter, ${MEASURES.join(', ')}.`,
  );
}

function lookUp(name: string, scope: Scope): Value {
  return (
    scope.value(name) ??
    CONSTANTS.get(name) ??
    fail('binding-unknown-name', {
      message: `\`${name}\` is not a number that a binding knows.`,
      fix: isOutputName(name)
        ? `For one value of an earlier pass's output, write ${name}[0].`
        : 'Use width, height, channels, local_width, local_height, a -D value or another scalar argument.',
    })
  );
}

export function evaluate(expression: Expression, scope: Scope): Value {
  switch (expression.kind) {
    case 'number':
      return expression.value;
    case 'name':
      return lookUp(expression.name, scope);
    case 'element': {
      const { name, operand, member } = expression;
      return scope.element(name, evaluateSize(operand, scope, `The index into ${name}`, 0), member);
    }
    case 'call':
      return call(expression.name, expression.operands, scope);
    case 'cast':
      return cast(evaluate(expression.operand, scope), expression.to);
    case 'unary':
      return unary(expression.operator, evaluate(expression.operand, scope));
    case 'binary':
      return binary(expression.operator, expression.operands, scope);
    case 'conditional': {
      const value = evaluate(expression.operands[isTrue(evaluate(expression.operands[0], scope)) ? 1 : 2], scope);
      return isFloating(expression) ? Number(value) : value;
    }
    case 'list':
      return refuse(`One number is wanted, not a list of ${expression.items.length}.`, 'Give a single value.');
    case 'string':
      return refuse('A number is wanted, not text in quotes.', 'Remove the quotes, or write file("name") for a file.');
    case 'named':
      return refuse(`\`${expression.name}=\` has no meaning here.`, 'Give the value alone.');
  }
}

/** A size or count: a whole number of at least `least`. `what` starts the sentence that refuses it. */
export function evaluateSize(expression: Expression, scope: Scope, what: string, least = 1): number {
  const value = Number(evaluate(expression, scope));
  if (Number.isSafeInteger(value) && value >= least) return value;
  return refuse(
    `${what} comes to ${value}, and must be a whole number from ${least} to 2^53.`,
    Number.isInteger(value)
      ? `Make it at least ${least}, for example with max(${least}, …).`
      : 'Round it with ceil(…).',
  );
}

/** A scope in which `names` come before everything else. */
export function withNames(scope: Scope, names: (name: string) => Value | undefined): Scope {
  return {
    value: (name) => names(name) ?? scope.value(name),
    measure: (measure, parameter) => scope.measure(measure, parameter),
    element: (output, index, member) => scope.element(output, index, member),
  };
}
