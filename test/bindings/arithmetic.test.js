import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INTEGER_BITS } from '../../common/bindings/arithmetic.ts';
import { evaluate } from '../../common/bindings/evaluate.ts';
import { parseExpression } from '../../common/bindings/expression.ts';
import { operandsOf } from '../../common/bindings/formula.ts';
import { startEngine } from '../engine/engine.js';
import { refusalOf, scopeOf, SEED, valueOf } from './samples.js';

const { run } = startEngine();

test.each([
  ['7 / 2', 3n],
  ['-7 / 2', -3n],
  ['-7 % 3', -1n],
  ['7 / 2.0f', 3.5],
  ['010 + 0x10', 24n],
  ['18446744073709551615UL', 2n ** 64n - 1n],
  ['round(-2.5)', -3],
  ['ceil(3 * 0.5)', 2],
  ['min(1, 2.0) / 2', 0.5],
  ['roundup(33, 16)', 48n],
  ['roundup(32, 16)', 32n],
  ['0 && 1 / 0', 0n],
  ['1 ? 2 : 1 / 0', 2n],
  ['(1 ? 1 : 2.0) / 2', 0.5],
  ['(1 ? 1 : sqrt(2)) / 2', 0.5],
  ['1 ? -1 : 1u', 2n ** 32n - 1n],
  ['1 ? 2 : unknown', 2n],
  ['-1 < 1u', 0n],
  ['0.1f', Math.fround(0.1)],
  ['65536 * 65536', 2n ** 32n],
  ['-Infinity', -Infinity],
  ['max(NAN, 1)', 1],
  ['NaN ? 1 : 0', 1n],
  ['(uchar)300', 44n],
  ['(uint)-1', 2n ** 32n - 1n],
  ['−2 × 3', -6n],
])('%s is %s', (text, value) => expect(valueOf(text)).toBe(value));

test.each([
  ['1 / 0', /divides by zero/],
  ['1.5 % 2', /needs integers/],
  ['1 << 64', /shifts by 64/],
  ['(int)(1e300 * 1e300)', /cannot become an integer/],
  ['roundup(5, 0)', /no whole result/],
  ['toString', /`toString` is not a number/],
  ['sqrt(1, 2)', /with 2 arguments/],
  [Array(4).fill('(1 << 62)').join('*'), /past every integer type/],
])('%s is refused', (text, message) => expect(refusalOf(() => valueOf(text)).message).toMatch(message));

const CASTS = 'char ushort int uint long ulong float double'.split(' ').map((type) => `(${type})`);

/** Without brackets of their own, so that precedence decides. */
const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    fc.oneof(
      fc.tuple(fc.nat(12), fc.constantFrom('', '', 'u', 'L', 'UL')).map((parts) => parts.join('')),
      fc.tuple(fc.nat(40), fc.constantFrom('', 'f')).map(([value, suffix]) => (value / 10).toFixed(1) + suffix),
      fc.constantFrom('0xFFFFFFFF', '4294967295', '16777217', 'INFINITY', 'NAN', 'M_PI_F'),
    ),
    tie('binary'),
    tie('binary'),
    tie('binary').map((text) => `(${text})`),
    tie('expression').map((text) => `ceil(1.5f * (${text}))`),
    fc.tuple(fc.constantFrom('- ', '!', ...CASTS), tie('expression')).map((parts) => parts.join('')),
    fc.tuple(tie('expression'), tie('expression'), tie('expression')).map(([a, b, c]) => `((${a}) != 0 ? ${b} : ${c})`),
  ),
  binary: fc
    .tuple(tie('expression'), fc.constantFrom(...'+ - * / + - * / < <= > >= == != && ||'.split(' ')), tie('expression'))
    .map((parts) => parts.join(' ')),
}));

const integral = fc
  .array(
    fc.tuple(
      fc.constantFrom(...'+ - * / % & | ^ >> < =='.split(' ')),
      fc.constantFrom('', '~', '- '),
      fc.nat(9),
      fc.constantFrom('', 'u', 'L', 'UL'),
    ),
    {
      minLength: 2,
      maxLength: 6,
    },
  )
  .map((steps) => `1000 ${steps.map(([operator, ...operand]) => `${operator} ${operand.join('')}`).join(' ')}`);

/** C leaves these open: a signed integer that overflows, a shift past its bits, a float beyond an integer's range. */
function isDefined(node) {
  const { type, value, operator, operands, operand } = node;
  const bits = INTEGER_BITS[type];
  const overflows = (type === 'int' || type === 'long') && value !== undefined && value !== BigInt.asIntN(bits, value);
  // PoCL 3.1 folds the ceiling of a constant NaN to 0.
  if (operator === 'ceil' && Number.isNaN(value)) return false;
  const isBeyond = bits && typeof operand?.value === 'number' && Math.trunc(operand.value) !== Number(value);
  return (
    !overflows && !isBeyond && !(operator === '>>' && operands[1].value >= bits) && operandsOf(node).every(isDefined)
  );
}

/** With its casts unfolded, and each branch of a conditional in it. */
function isC(text) {
  const scope = { ...scopeOf(), aside: (work) => work() };
  const opaque = text.replace(/\b\d[\w.]*|INFINITY|NAN/g, '(+$&)');
  return (
    !refusalOf(() => evaluate(parseExpression(opaque), scope)) && isDefined(evaluate(parseExpression(opaque), scope))
  );
}

test("random expressions come to what the driver's compiler makes of them", async () => {
  const texts = [expression, integral].flatMap((each) => fc.sample(each, { seed: SEED, numRuns: 400 })).filter(isC);
  expect(texts.length).toBeGreaterThan(550);
  const lines = texts.map((text, i) => `out[${i}] = ${text};`);
  const report = await run(`kernel void all(global double *out) {\n${lines.join('\n')}\n}`, {
    bindings: { out: `output(${texts.length})` },
    buildOptions: '-w',
  });
  const compiled = await report.values();
  // Adding 0 turns -0 into 0.
  const table = (valueAt) => texts.map((text, i) => [text, valueAt(text, i) + 0]);
  expect(table((text) => Number(valueOf(text)))).toEqual(table((_, i) => compiled[i]));
});
