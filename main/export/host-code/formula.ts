/** Prints formulas so that a program works out what a binding does. Signed integers have at least 64 bits there. */
import { COMPARISONS, isFloating, workingType, type CastType } from '../../../common/bindings/arithmetic.js';
import { cast, operandsOf, operation, whole, type Formula, type Known } from '../../../common/bindings/formula.js';

export type Operation = Extract<Formula, { kind: 'operation' }>;
export type Named = Exclude<Formula, { kind: 'number' | 'index' | 'operation' | 'cast' }>;
export type Literal = Pick<Known, 'type' | 'value'>;

/** How tightly a text binds. The languages order the loose operators differently, so those are never mixed bare. */
export const RANK = { loose: 0, comparison: 1, sum: 2, product: 3, prefix: 4, atom: 5 };
export type Printed = [text: string, rank: number];

/** How a language writes arithmetic. */
export interface Notation {
  literal(number: Literal): string;
  cast(operand: Formula, to: CastType, printer: FormulaPrinter): Printed;
  /** Its operands have been cast to the type that it works in, but for a signed integer beside a longer one or a double. */
  operation(operation: Operation, printer: FormulaPrinter): Printed;
}

/** The function that a formula stands in. */
export interface Context {
  /** Declares it if need be. */
  nameOf(named: Named): string;
  /** Gives its value, and has the program refuse whatever would change that. */
  fix(formula: Known): Known;
}

export const isSigned = ({ type }: Pick<Formula, 'type'>): boolean => type === 'int' || type === 'long';
export const isCall = ({ operator }: Operation): boolean => /^\w/.test(operator);

export const isTruth = (formula: Formula): boolean =>
  formula.kind === 'operation' && (COMPARISONS.has(formula.operator) || ['!', '&&', '||'].includes(formula.operator));

/** A number as it is written, with its sign. */
export const isLiteral = (formula: Formula): formula is Known =>
  formula.kind === 'number' ||
  (formula.kind === 'operation' && formula.operator === '-' && !formula.operands[1] && isLiteral(formula.operands[0]!));

export const asTruth = (formula: Formula): Formula => (isTruth(formula) ? formula : operation('!=', formula, whole(0)));

/** With a point or an exponent. */
export const decimal = (value: number): string =>
  Object.is(value, -0) ? '-0.0' : /[.e]/.test(`${value}`) ? `${value}` : `${value}.0`;

const exceeds64Bits = ({ value }: Formula): boolean => value !== undefined && (value >= 2 ** 63 || value < -(2 ** 63));

function exceedsPrograms(formula: Formula): formula is Known {
  const operands = operandsOf(formula);
  if (formula.value === undefined || !operands.length) return false;
  const isTruncated = formula.kind === 'cast' && !isFloating(formula.to) && isFloating(formula.operand.type);
  return [formula, ...operands].some((each) => (isTruncated || isSigned(each)) && exceeds64Bits(each));
}

function withConversions(formula: Operation): Operation {
  const { operator, operands } = formula;
  const type = workingType(operator, operands);
  if (!type) return formula;
  const widens = isSigned({ type }) || (type === 'double' && operator !== '?');
  const isKept = (each: Formula, i: number) =>
    each.type === type || (operator === '?' && i === 0) || (widens && isSigned(each));
  return { ...formula, operands: operands.map((each, i) => (isKept(each, i) ? each : cast(each, type))) };
}

export class FormulaPrinter {
  constructor(
    private readonly notation: Notation,
    private readonly context: Context,
  ) {}

  /** In brackets if it binds less tightly than `least`. */
  print(formula: Formula, least = RANK.loose): string {
    const [text, rank] = this.ranked(formula);
    return rank < least ? `(${text})` : text;
  }

  ranked(formula: Formula): Printed {
    if (isLiteral(formula)) {
      const text = this.notation.literal(formula);
      return [text, /^[-(]/.test(text) ? RANK.prefix : RANK.atom];
    }
    const other = formula as Exclude<Formula, { kind: 'number' }>;
    if (exceedsPrograms(formula)) return this.ranked(this.context.fix(formula));
    if (other.kind === 'index') return ['i', RANK.atom];
    if (other.kind === 'cast') return this.notation.cast(other.operand, other.to, this);
    if (other.kind === 'operation') return this.notation.operation(withConversions(other), this);
    return [this.context.nameOf(other), RANK.atom];
  }

  call(name: string, operands: readonly Formula[]): Printed {
    return [`${name}(${operands.map((each) => this.print(each)).join(', ')})`, RANK.atom];
  }

  /** An operator before one operand or between two. `symbol` is its spelling, where that is not C's. */
  symbolic({ operator, operands }: Operation, symbol = operator): Printed {
    const [a, b] = operands as [Formula, Formula?];
    if (!b) return [symbol + this.print(a, RANK.atom), RANK.prefix];
    const between = (left: number, right: number, rank: number): Printed => [
      `${this.print(a, left)} ${symbol} ${this.print(b, right)}`,
      rank,
    ];
    if (['*', '/', '%'].includes(operator)) return between(RANK.product, RANK.prefix, RANK.product);
    if (['+', '-'].includes(operator)) return between(RANK.sum, RANK.product, RANK.sum);
    if (COMPARISONS.has(operator)) return between(RANK.sum, RANK.sum, RANK.comparison);
    const side = ['&&', '||'].includes(operator) ? RANK.comparison : RANK.prefix;
    return between(side, side, RANK.loose);
  }
}
