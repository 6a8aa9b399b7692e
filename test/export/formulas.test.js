import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { it } from 'vitest';
import { refusalOf, valueOf } from '../bindings/samples.js';
import { picture } from '../engine/engine.js';
import { startExporter, TARGETS } from './programs.js';

const { exported, expectSameAsRun } = startExporter();

const VALUES = { a: -7n, b: 3n, x: -2.5, width: 5n };
const CHANGED = { a: 6n, b: -4n, x: 0.3, width: 9n };
const OPERATORS = '+ - * / % < <= == != && || & | ^ << >>'.split(' ');

const { expression } = fc.letrec((tie) => {
  const shaped = (words, shape) =>
    fc
      .tuple(fc.constantFrom(...words), tie('expression'), tie('expression'), tie('expression'))
      .map((parts) => shape(...parts));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...Object.keys(VALUES), '2', '0.5', '33'),
      fc.constantFrom('0', '0.1f', '3u', '5UL', '2000000000', 'INFINITY', 'NAN', 'Infinity'),
      shaped(OPERATORS, (operator, a, b) => `${a} ${operator} ${b}`),
      shaped(OPERATORS, (operator, a, b) => `(${a} ${operator} ${b})`),
      shaped(
        '- ! ~ (int) (float) (half) (uchar) (uint) (long) abs round ceil floor sqrt'.split(' '),
        (f, a) => `${f}(${a})`,
      ),
      shaped(['min', 'max', 'roundup'], (f, a, b) => `${f}(${a}, ${b})`),
      shaped(['?'], (_, a, b, c) => `(${a} ? ${b} : ${c})`),
    ),
  };
});

const isValid = (text) => [VALUES, CHANGED].every((values) => !refusalOf(() => valueOf(text, values)));

// NaNs differ in their sign, and so do the zeros that min() and max() choose between.
const source = `// @let a = -7
  // @let b = 3
  // @let x = -2.5
  kernel void keep(global const double *values, global double *dst) {
    const double value = values[get_global_id(0)];
    dst[get_global_id(0)] = isnan(value) ? 12345 : value + 0;
  }`;

it.each(TARGETS)('works out random expressions in %s as a binding does, after their settings change', async (to) => {
  const texts = fc.sample(expression.filter(isValid), { seed: 5, numRuns: 250 });
  const bindings = { values: `[${texts.join(', ')}]`, dst: 'output(count(values))' };
  const options = { input: picture(5, 1), bindings, launch: { global: 'count(values)' } };
  const program = await exported(to, source, options);
  const edited = (_, name) => `${name} = ${CHANGED[name]}`;
  writeFileSync(program.main, program.code.replace(/\b(a|b|x|width) = -?[\d.]+/g, edited));
  const changed = { ...options, input: picture(9, 1), bindings: { ...bindings, a: '6', b: '-4', x: '0.3' } };
  await expectSameAsRun(program, source, changed, ['env', 'CFLAGS=-O0', 'CXXFLAGS=-O0', 'sh', 'run.sh']);
});
