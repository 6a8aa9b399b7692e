/** Values that may be lists: a vector, a struct or what a buffer holds. */
import { fail } from '../findings/failure.js';
import { evaluate, evaluateSize, numberOf, resolve, withNames, type Scope } from './evaluate.js';
import type { Expression } from './expression.js';
import { constant, type Formula, type Known } from './formula.js';

export type Contents<Leaf = Known> = Leaf | Contents<Leaf>[];

/** What makes a list whose length may change. */
export type Generator = Readonly<
  { kind: 'array'; length: Known; item: Formula } | { kind: 'gaussian'; sigma: Known; radius: Known }
>;

export const MAX_COMPUTED_VALUES = 1 << 20;

/** A longer list is data: no formulas are kept for its numbers. */
export const MAX_LISTED = 256;

export const flatten = <Leaf>(contents: Contents<Leaf>): Leaf[] => ([contents] as unknown[]).flat(Infinity) as Leaf[];

function checkCount(count: number): void {
  if (count <= MAX_COMPUTED_VALUES) return;
  fail('binding-too-large', { message: `The binding computes ${count} values; the limit is ${MAX_COMPUTED_VALUES}.` });
}

/** Stops at the limit, however the values are nested. */
function collect(length: number, contentsAt: (index: number) => Contents): Contents[] {
  let total = 0;
  return Array.from({ length }, (_, index) => {
    const contents = contentsAt(index);
    total += Array.isArray(contents) ? flatten<Known>(contents).length : 1;
    checkCount(total);
    return total > MAX_LISTED && !Array.isArray(contents) ? constant(contents.value, contents.type) : contents;
  });
}

interface Generated {
  contents: Contents;
  /** Missing for written numbers, and for an `array` of lists. */
  generator?: Generator;
}

function array(size: Expression, each: Expression, scope: Scope): Generated {
  const length = evaluateSize(size, scope, 'The length of array()');
  checkCount(numberOf(length));
  let index: Formula = { kind: 'index', type: 'int' };
  const inner = withNames(scope, (name) => (name === 'i' ? index : undefined));
  const item = scope.aside(() => resolve(each, inner, false));
  const isAlike = item?.value !== undefined;
  const contents = collect(numberOf(length), (i) => {
    if (isAlike) return item as Known;
    index = constant(BigInt(i), 'int');
    return evaluateContents(each, inner);
  });
  return { contents, generator: item && { kind: 'array', length, item } };
}

function gaussian(deviation: Expression, reach: Expression, scope: Scope): Generated {
  const generator = {
    kind: 'gaussian',
    sigma: evaluate(deviation, scope),
    radius: evaluateSize(reach, scope, 'The radius of gaussian()', 0),
  } as const;
  const [sigma, radius] = [numberOf(generator.sigma), numberOf(generator.radius)];
  checkCount(2 * radius + 1);
  if (!(sigma > 0)) {
    fail('binding-value', { message: `gaussian() got a sigma of ${sigma}.`, fix: 'Give a sigma above 0.' });
  }
  const weights = Array.from({ length: 2 * radius + 1 }, (_, i) => Math.exp(-0.5 * ((i - radius) / sigma) ** 2));
  const sum = weights.reduce((a, b) => a + b);
  return { contents: weights.map((weight) => constant(weight / sum)), generator };
}

const GENERATORS = new Map([
  ['array', { generate: array, usage: 'array(256, 255 - i)' }],
  ['gaussian', { generate: gaussian, usage: 'gaussian(sigma, radius)' }],
]);

export const isGenerator = (name: string): boolean => GENERATORS.has(name);

export function generateContents(expression: Expression, scope: Scope): Generated {
  if (expression.kind === 'list')
    return { contents: collect(expression.items.length, (i) => evaluateContents(expression.items[i]!, scope)) };
  const generator = expression.kind === 'call' && GENERATORS.get(expression.name);
  if (!generator) return { contents: evaluate(expression, scope) };
  const [first, second, third] = expression.operands;
  if (first && second && !third) return generator.generate(first, second, scope);
  return fail('binding-syntax', {
    message: `${expression.name}() takes two arguments, not ${expression.operands.length}.`,
    fix: `Write it as in ${generator.usage}.`,
  });
}

export const evaluateContents = (expression: Expression, scope: Scope): Contents =>
  generateContents(expression, scope).contents;
