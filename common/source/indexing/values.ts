/** What is known of a number, a vector or a pointer without running the kernel, and how operators carry that on. */
import type { CType } from '../facts.js';
import { isGlobalId, isUniform, type IndexedAccess, type Split } from './indexed-access.js';
import {
  constant,
  equal,
  larger,
  minus,
  numberOf,
  ONE,
  over,
  scaled,
  sum,
  symbol,
  symbolsOf,
  times,
  type Polynomial,
} from './polynomial.js';
import type { Variable } from '../syntax/tree.js';
import {
  bytesOf,
  integerRange,
  isFloating,
  isInteger,
  isUnsigned,
  lengthOf,
  SCALAR_BYTES,
  swizzle,
} from '../syntax/types.js';

const MAX_TERMS = 24;
const MAX_POWER = 4;

interface Range {
  low?: Polynomial;
  high?: Polynomial;
}

export interface Value extends Range {
  form: Polynomial;
  isFloat?: boolean;
  /** A vector's, or a struct's members. */
  components?: Value[];
  /** The private variable that a pointer points at. */
  target?: Variable;
  /** The kernel's parameter that a pointer, whose form is in bytes, or an image belongs to. */
  parameter?: string;
  /** It is what an access has read, from that byte on, or a constant multiple of it. */
  sample?: { access: IndexedAccess; byte: number };
}

/** The places in `components` that a member's name stands for. */
export function membersNamed(type: CType, name: string): number[] | undefined {
  if (type.kind !== 'struct') return swizzle(name, lengthOf(type));
  return type.union ? undefined : [type.fields.findIndex((field) => field.name === name)];
}

export const exactly = (form: Polynomial): Value => ({ form, low: form, high: form });

/** A scalar, or a vector with one value in all of its components. */
export const isSpread = ({ components = [] }: Value): boolean =>
  components.every(({ form }) => equal(form, components[0]?.form ?? []));

/** A struct's padding is left out, which does no harm where only multiples of its size are compared. */
export function sizeOf(type: CType): number {
  if (type.kind === 'struct') return type.fields.reduce((total, field) => total + sizeOf(field.type), 0) || 1;
  return type.kind === 'array' ? sizeOf(type.element) * (type.length ?? 1) : (bytesOf(type) ?? 1);
}

/** Only a type of 8 or 16 bits is a bound worth having. */
export function rangeOf(type: CType): Range {
  if (!('scalar' in type) || !isInteger(type)) return {};
  const [low, high] = integerRange(type.scalar).map((bound) => constant(Number(bound)));
  return SCALAR_BYTES[type.scalar] <= 2 ? { low, high } : isUnsigned(type) ? { low } : {};
}

const both = (a: Polynomial | undefined, b: Polynomial | undefined, join: typeof minus | typeof over) =>
  a && b && join(a, b);

function lesser(a: Polynomial | undefined, b: Polynomial | undefined): Polynomial | undefined {
  const greater = larger(a, b);
  return greater && (greater === a ? b : a);
}

/** Of two upper bounds that cannot be compared, a limit that the kernel states is the one that was meant. */
export const tighter = (high: Polynomial | undefined, limit: Polynomial | undefined) =>
  lesser(high, limit) ?? limit ?? high;

export function rounded({ low, high }: Range, round: (value: number) => number): Range {
  const whole = (bound?: Polynomial) => (numberOf(bound) === undefined ? bound : constant(round(numberOf(bound)!)));
  return { low: whole(low), high: whole(high) };
}

/** A size less a margin counts as positive. */
const isNatural = ({ low }: Range): boolean =>
  low?.every(({ factor, key }) => factor > 0 || (!key && low.length > 1)) ?? false;

function productRange(a: Range, b: Value): Range {
  const factor = numberOf(b.form);
  if (factor === undefined)
    return isNatural(a) && isNatural(b) ? { low: times(a.low!, b.low!), high: both(a.high, b.high, times) } : {};
  const [low, high] = [a.low, a.high].map((bound) => bound && scaled(bound, factor));
  return factor < 0 ? { low: high, high: low } : { low, high };
}

/** Of the alternatives of a clamp or a mirrored edge, the one that runs with the coordinates. */
function plainest(a: Value, b: Value): Value {
  const rank = ({ form }: Value) =>
    form.reduce((total, term) => total + (isUniform([term]) ? 0 : term.factor > 0 ? 2 : 1), 0);
  return rank(b) > rank(a) ? b : a;
}

/** The weights of BT.601 and BT.709, as they are commonly rounded and scaled. */
const LUMA_WEIGHTS = {
  red: [0.299, 0.2989, 0.2126, 0.21, 0.3, 77, 299, 4899],
  blue: [0.114, 0.0722, 0.07, 0.11, 29, 114, 1868],
};

function noteWeight(sample: Value['sample'], weight = 0): void {
  for (const colour of ['red', 'blue'] as const)
    if (sample && LUMA_WEIGHTS[colour].some((each) => Math.abs(each - weight) < 1e-5))
      sample.access[colour] = sample.byte;
}

export class Values {
  readonly splits: Split[] = [];
  private count = 0;

  /** A number of which only its range is known. It holds for the whole launch if all that it is made of does. */
  unknown(range: Range = {}, madeOf?: Value[]): Value {
    const isFixed = madeOf?.every(({ form, components }) => !components && isUniform(form));
    return { form: symbol(`${isFixed ? '#' : '@'}${this.count++}`), low: range.low, high: range.high };
  }

  /** Works on each component where the type is a vector. */
  each(type: CType, operands: Value[], work: (...scalars: Value[]) => Value): Value {
    if (type.kind !== 'vector') return work(...operands);
    const lane = (i: number) =>
      work(...operands.map((operand) => (operand.components ? (operand.components[i] ?? this.unknown()) : operand)));
    const shared = operands.length && operands.every(isSpread) ? lane(0) : undefined;
    const components = Array.from({ length: lengthOf(type) }, (_, i) => shared ?? lane(i));
    return { ...this.unknown(), components };
  }

  convert(value: Value, type: CType, round = Math.trunc): Value {
    if (type.kind !== 'scalar' && type.kind !== 'vector') return value;
    return this.each(type, [value], (from) => {
      if (isFloating(type)) return { ...from, isFloat: true };
      const own = rangeOf(type);
      const range = from.isFloat ? rounded(from, round) : from;
      const bounds = { low: own.high ? (larger(range.low, own.low) ?? own.low) : (range.low ?? own.low) };
      const high = own.high ? (isNatural(range) ? tighter(range.high, own.high) : own.high) : range.high;
      // A position that is computed in floating point no longer says how memory is laid out.
      if (from.isFloat && !isUniform(from.form)) return { ...this.unknown({ ...bounds, high }), sample: from.sample };
      return { ...from, ...bounds, high, parameter: undefined, isFloat: false };
    });
  }

  /** What is either of two values. */
  either(a: Value, b: Value): Value {
    if (a === b) return a;
    if (a.components && a.components.length === b.components?.length) {
      const lane = (i: number) => this.either(a.components![i]!, b.components![i] ?? a.components![i]!);
      const shared = a.components[0] && isSpread(a) && isSpread(b) ? lane(0) : undefined;
      return { ...a, components: a.components.map((_, i) => shared ?? lane(i)) };
    }
    const range = { low: lesser(a.low, b.low), high: larger(a.high, b.high), sample: undefined };
    if (a.parameter !== b.parameter) return this.unknown();
    if (equal(a.form, b.form)) return { ...a, ...range };
    const [own, others] = [a, b].map(({ form }) => symbolsOf(form).filter(isGlobalId)) as [string[], string[]];
    // A column in one branch and a row in the other is neither.
    if (own.some((id) => !others.includes(id)) && others.some((id) => !own.includes(id)))
      return { ...this.unknown(), parameter: a.parameter };
    const chosen = plainest(a, b);
    if (!isUniform(chosen.form)) return { ...chosen, ...range };
    return { ...this.unknown(range), parameter: a.parameter, isFloat: a.isFloat };
  }

  limit(name: 'min' | 'max', a: Value, b: Value): Value {
    const [value, limit] = plainest(a, b) === a ? [a, b] : [b, a];
    const range =
      name === 'min'
        ? { low: lesser(value.low, limit.low), high: tighter(value.high, limit.high) }
        : { low: larger(value.low, limit.low) ?? limit.low, high: larger(value.high, limit.high) };
    const { form } = isUniform(value.form) ? this.unknown({}, [a, b]) : value;
    return { form, ...range, isFloat: a.isFloat };
  }

  binary(operator: string, a: Value, b: Value): Value {
    const isFloat = Boolean(a.isFloat) || b.isFloat;
    const result = this.arithmetic(operator, a, b, isFloat);
    const isTame = ({ factor, powers }: Polynomial[number]) =>
      Number.isFinite(factor) && Object.values(powers).every((power) => Math.abs(power) <= MAX_POWER);
    const isKept = [result?.form, result?.low, result?.high].every(
      (each = []) => each.length <= MAX_TERMS && each.every(isTame),
    );
    const amount = numberOf(b.form);
    const byte = operator === '>>' && amount ? amount / 8 : 0;
    if (byte) a.sample?.access.shifts.push(byte);
    if (operator === '*') noteWeight(a.sample ?? b.sample, amount ?? numberOf(a.form));
    const sample = a.sample && amount !== undefined ? { ...a.sample, byte: a.sample.byte + byte } : undefined;
    return { ...(result && isKept ? result : this.unknown({}, [a, b])), isFloat, sample };
  }

  private split({ form: dividend }: Value, { form: divisor }: Value): Split {
    const known = this.splits.find((each) => equal(each.dividend, dividend) && equal(each.divisor, divisor));
    if (!known) this.splits.push({ dividend, divisor, quotient: `@${this.count++}`, remainder: `@${this.count++}` });
    return known ?? this.splits.at(-1)!;
  }

  private arithmetic(operator: string, a: Value, b: Value, isFloat?: boolean): Value | undefined {
    const amount = numberOf(b.form);
    switch (operator) {
      case '|':
        // The fields of a packed index do not overlap.
        return this.arithmetic('+', a, b);
      case '+':
        return { form: sum(a.form, b.form), low: both(a.low, b.low, sum), high: both(a.high, b.high, sum) };
      case '-': {
        const range = { low: both(a.low, b.high, minus), high: both(a.high, b.low, minus) };
        return { form: minus(a.form, b.form), ...range };
      }
      case '*': {
        const range = numberOf(a.form) === undefined ? productRange(a, b) : productRange(b, a);
        return { form: times(a.form, b.form), ...range };
      }
      case '<<':
      case '>>':
        if (amount === undefined || amount > 30) return undefined;
        return this.arithmetic(operator === '<<' ? '*' : '/', a, exactly(constant(2 ** amount)));
      case '/': {
        const inverse = isUniform(b.form) ? over(ONE, b.form) : undefined;
        if (!inverse) return undefined;
        const range = productRange(a, exactly(inverse));
        if (isFloat) return { form: times(a.form, inverse), ...range };
        const form = isUniform(a.form) ? times(a.form, inverse) : symbol(this.split(a, b).quotient);
        return { form, ...rounded(range, Math.trunc) };
      }
      case '&':
        if (amount === undefined) return undefined;
        // A mask that clears the low bits rounds down.
        if (amount < 0 || amount >= 2 ** 32 - 256) return a;
        return Number.isInteger(Math.log2(amount + 1))
          ? this.arithmetic('%', a, exactly(constant(amount + 1)))
          : this.unknown({ low: [], high: b.form }, [a]);
      case '%': {
        const value = this.unknown({ low: [], high: both(b.high, ONE, minus) }, [a, b]);
        return isUniform(b.form) && !isUniform(a.form) ? { ...value, form: symbol(this.split(a, b).remainder) } : value;
      }
      default:
        return /^([<>]=?|[!=]=)$/.test(operator) ? this.unknown({ low: constant(-1), high: ONE }, [a, b]) : undefined;
    }
  }
}
