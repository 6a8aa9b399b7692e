import fc from 'fast-check';
import { expect } from 'vitest';
import { evaluate } from '../../common/bindings/evaluate.ts';
import { parseExpression } from '../../common/bindings/expression.ts';
import { constant } from '../../common/bindings/formula.ts';
import { Failure } from '../../common/findings/failure.ts';
import { Lazy } from '../../common/plan/lazy.ts';

export const SEED = 20_260_214;

export const scopeOf = (names = {}) => ({
  value: (name) => (Object.hasOwn(names, name) ? constant(names[name]) : undefined),
  measure: () => constant(7n),
  element: () => constant(7n),
  aside: (work) => new Lazy().aside(work),
});

export const valueOf = (text, names) => evaluate(parseExpression(text), scopeOf(names)).value;

/** The finding with which `work` is refused; undefined if it is not. Any other error is thrown on. */
export function refusalOf(work) {
  try {
    work();
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof Failure)) throw thrown;
    expect(thrown.findings).toHaveLength(1);
    return thrown.findings[0];
  }
}

const WORDS = `input output file local sampler same array gaussian range unit fill grey rgba f32 unorm8 linear min max
  ceil roundup pow width i sigma constructor __proto__ (int) (float4) 0 1 3 64 255 0.5f 1e9 1e400 0x 0xff 09 1..2 "a.png"
  " ' ( ) ( ) [ ] [ ] { } , , , + - * / % << >> < == && ! ~ ? : = . \\ × − é 😀`.split(/\s+/);

/** Texts that come close enough to bindings to reach deep into the parser. */
export const nearBindings = fc.oneof(
  fc.array(fc.constantFrom(...WORDS), { maxLength: 12 }).map((words) => words.join(' ')),
  fc
    .tuple(fc.constantFrom(...WORDS.slice(0, 9)), fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }))
    .map(([name, operands]) => `${name}(${operands.join(', ')})`),
  fc.string({ unit: 'binary', maxLength: 20 }),
);
