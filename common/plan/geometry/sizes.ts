/**
 * Sizes as polynomials, to and from the text of bindings. A name is written as a binding would write it, but for a
 * parameter's: `$radius`, or `&out_width` for one that the user has given and that is named as a picture's side.
 */
import type { Expression } from '../../bindings/expression.js';
import { constant, minus, ONE, over, sum, symbol, symbolsOf, times } from '../../source/indexing/polynomial.js';
import type { Polynomial, Term } from '../../source/indexing/polynomial.js';

export const WIDTH = symbol('width');
export const HEIGHT = symbol('height');
export const AREA = times(WIDTH, HEIGHT);
export const CHANNELS = symbol('channels');

const MAX_DENOMINATOR = 65_536;

export const isSide = (name: string): boolean => /^(width|height|#size|&)/.test(name);
export const hasSide = (size: Polynomial): boolean => symbolsOf(size).some(isSide);

/** 1 for a row, and 2 for a plane. */
export const sidesIn = ({ powers }: Term): number =>
  Object.entries(powers).reduce((total, [name, power]) => total + (isSide(name) ? power : 0), 0);

/** Without the terms that do not grow with the picture as the greatest does. */
export function leading(size: Polynomial): Polynomial {
  const most = Math.max(...size.map(sidesIn));
  return size.filter((term) => sidesIn(term) === most);
}

const euclid = (a: number, b: number): number => (b > 1e-9 ? euclid(b, a % b) : a);
export const greatestDivisor = (...numbers: number[]): number => numbers.map(Math.abs).reduce(euclid, 0);

/** Undefined for whatever is no sum of products and quotients. */
export function polynomialOf(expression: Expression, named: (name: string) => Polynomial): Polynomial | undefined {
  if (expression.kind === 'number') return constant(Number(expression.value));
  if (expression.kind === 'name') return named(expression.name);
  if (expression.kind === 'call') {
    const [memory] = expression.operands;
    const isMeasure =
      ['width', 'height', 'depth', 'channels', 'step'].includes(expression.name) && memory?.kind === 'name';
    return isMeasure ? named(`${expression.name}(${memory.name})`) : undefined;
  }
  if (expression.kind !== 'operation') return undefined;
  const [a, b] = expression.operands.map((operand) => polynomialOf(operand, named));
  const join = { '+': sum, '-': minus, '*': times, '/': over }[expression.operator];
  return a && b && join?.(a, b);
}

function printSum(size: Polynomial): string {
  const rank = (name: string) => Number(!name.startsWith('width'));
  const terms = size.toSorted((a, b) => sidesIn(b) - sidesIn(a) || b.key.length - a.key.length);
  const parts = terms.map(({ factor, powers }) => {
    const names = Object.keys(powers).sort((a, b) => rank(a) - rank(b));
    const factors = names.flatMap((name) => Array<string>(powers[name]!).fill(name.replace(/^[$&]/, '')));
    const amount = Math.round(Math.abs(factor));
    return `${factor < 0 ? '-' : '+'} ${[...factors, ...(amount === 1 && names.length ? [] : [amount])].join(' * ')}`;
  });
  return parts.join(' ').replace(/^\+ /, '');
}

/** Undefined if it has a name that bindings do not know. */
export function printSize(size: Polynomial, rounding: 'up' | 'down' = 'down'): string | undefined {
  const names = symbolsOf(size);
  const whole = Math.round(1 / greatestDivisor(1, ...size.map(({ factor }) => factor)));
  if (
    !size.length ||
    whole > MAX_DENOMINATOR ||
    names.some((name) => /^[@#]|^[$&](width|height|channels)$|\./.test(name))
  )
    return undefined;
  const divisors = names.flatMap((name) => {
    const power = Math.max(0, ...size.map(({ powers }) => -(powers[name] ?? 0)));
    return Array<Polynomial>(power).fill(symbol(name));
  });
  const denominator = times(constant(whole), ...divisors);
  const numerator = sum(times(size, denominator), rounding === 'up' ? minus(denominator, ONE) : []);
  const [above, below] = [printSum(numerator), printSum(denominator)];
  if (below === '1') return above;
  return `${numerator.length > 1 ? `(${above})` : above} / ${below.includes('*') ? `(${below})` : below}`;
}
