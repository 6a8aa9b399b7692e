/** Sums of products of named numbers. A power may be negative and a factor a fraction, so one term divides exactly. */

export interface Term {
  factor: number;
  powers: Readonly<Record<string, number>>;
  /** Equal for equal powers, and empty for a constant. */
  key: string;
}

/** In the order of the keys, each key once, and no factor of 0. */
export type Polynomial = readonly Term[];

function term(factor: number, powers: Record<string, number>): Term {
  const names = Object.keys(powers).filter((name) => powers[name]);
  return {
    factor,
    powers: Object.fromEntries(names.sort().map((name) => [name, powers[name]!])),
    key: names.map((name) => `${name}^${powers[name]}`).join(' '),
  };
}

export function sum(...parts: Polynomial[]): Polynomial {
  const terms = new Map<string, Term>();
  for (const each of parts.length === 1 ? parts[0]! : ([] as Term[]).concat(...parts)) {
    const factor = each.factor + (terms.get(each.key)?.factor ?? 0);
    // Thirds do not add up to a whole by themselves.
    terms.set(each.key, {
      ...each,
      factor: Math.abs(factor - Math.round(factor)) < 1e-9 ? Math.round(factor) : factor,
    });
  }
  return [...terms.values()].filter(({ factor }) => factor).sort((a, b) => (a.key < b.key ? -1 : 1));
}

export const constant = (value: number): Polynomial => (value ? [term(value, {})] : []);
export const symbol = (name: string): Polynomial => [term(1, { [name]: 1 })];
export const ONE = constant(1);

export const scaled = (a: Polynomial, by: number): Polynomial =>
  sum(a.map((each) => ({ ...each, factor: each.factor * by })));

export const minus = (a: Polynomial, b: Polynomial): Polynomial => sum(a, scaled(b, -1));

function termProduct(a: Term, b: Term, power = 1): Term {
  const powers = { ...a.powers };
  for (const [name, own] of Object.entries(b.powers)) powers[name] = (powers[name] ?? 0) + own * power;
  return term(a.factor * b.factor ** power, powers);
}

export const times = (...factors: Polynomial[]): Polynomial =>
  factors.reduce((a, b) => sum(a.flatMap((left) => b.map((right) => termProduct(left, right)))));

export const equal = (a: Polynomial, b: Polynomial): boolean =>
  a.length === b.length && a.every(({ key, factor }, i) => key === b[i]!.key && Math.abs(factor - b[i]!.factor) < 1e-9);

/** Undefined unless `b` is one term, or `a` is one term times `b`. */
export function over(a: Polynomial, b: Polynomial): Polynomial | undefined {
  const [first] = b;
  const quotients = first ? sum(a.map((each) => termProduct(each, first, -1))) : undefined;
  return b.length === 1 ? quotients : quotients?.map((each) => [each]).find((each) => equal(times(each, b), a));
}

/** Undefined if it holds a name. */
export const numberOf = (a: Polynomial | undefined): number | undefined =>
  a?.every(({ key }) => !key) ? (a[0]?.factor ?? 0) : undefined;

export const ratio = (a: Polynomial, b: Polynomial): number | undefined => numberOf(over(a, b));

export function symbolsOf(a: Polynomial): string[] {
  const names = new Set<string>();
  for (const { powers } of a) for (const name in powers) names.add(name);
  return [...names];
}

/** The name, if it is nothing else but a multiple of one. */
export function soleSymbol(a: Polynomial | undefined): string | undefined {
  const [name, other] = a?.length === 1 ? symbolsOf(a) : [];
  return name && !other && a![0]!.powers[name] === 1 ? name : undefined;
}

/** What a name is multiplied by. */
export function coefficient(a: Polynomial, name: string): Polynomial {
  const terms = a.filter(({ powers }) => powers[name] === 1);
  return terms.length ? sum(terms.map(({ factor, powers }) => term(factor, { ...powers, [name]: 0 }))) : terms;
}

/** A name stays where it has no value, or divides by a sum. */
export function substitute(a: Polynomial, values: ReadonlyMap<string, Polynomial>): Polynomial {
  if (!a.some(({ powers }) => Object.keys(powers).some((name) => values.has(name)))) return a;
  const replaced = a.map(({ factor, powers }) =>
    Object.entries(powers).reduce((product, [name, power]) => {
      const value = values.get(name) ?? symbol(name);
      const base = power > 0 ? value : (over(ONE, value) ?? over(ONE, symbol(name))!);
      return times(product, ...Array<Polynomial>(Math.abs(power)).fill(base));
    }, constant(factor)),
  );
  return sum(...replaced);
}

export const valueAt = (a: Polynomial, valueOf: (name: string) => number): number =>
  a.reduce(
    (total, { factor, powers }) =>
      total + Object.entries(powers).reduce((product, [name, power]) => product * valueOf(name) ** power, factor),
    0,
  );

/** The greater of two sizes, if that can be told. */
export function larger(a: Polynomial | undefined, b: Polynomial | undefined): Polynomial | undefined {
  if (!a || !b) return undefined;
  const difference = minus(a, b);
  if (difference.every(({ factor }) => factor > 0)) return a;
  if (difference.every(({ factor }) => factor < 0)) return b;
  return numberOf(b) === 0 ? a : numberOf(a) === 0 ? b : undefined;
}
