import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBuildOptions } from '../../common/bindings/build-options.ts';
import { readDirectives } from '../../common/bindings/directives.ts';
import { evaluateSizes } from '../../common/plan/launch.ts';
import { nearBindings, refusalOf, scopeOf, SEED } from './samples.js';

const read = (name, text) => readDirectives([{ name, text, line: 3 }]);

test('any line is read, or refused on that line', () => {
  const name = fc.constantFrom(...'arg let param global local round repeat when require result brief'.split(' '));
  const tail = fc.constantFrom('', ' [1..2]', ' [', ' [..]', ' [a, b]', ' [0..white]', ' // why', ' "why"');
  const isHandled = (word, head, value, end) =>
    [undefined, 3].includes(refusalOf(() => read(word, head + value + end))?.line);
  fc.assert(fc.property(name, fc.constantFrom('', 'x = ', '= '), nearBindings, tail, isHandled), {
    seed: SEED,
    numRuns: 5000,
  });
});

test('a value keeps its own brackets and slashes beside a range and a remark', () => {
  expect(read('arg', 'mask = [1, 2]  // two taps').arg.get('mask')).toEqual({ text: '[1, 2]', line: 3 });
  expect(read('arg', 'lut = file("a//b.npy")').arg.get('lut').text).toBe('file("a//b.npy")');
  expect(read('let', 'r = 6 / 2 [-1..1e1] // why').let.get('r')).toMatchObject({
    text: '6 / 2',
    range: { min: -1, max: 10 },
  });
});

test('a line with a table of 200,000 values is read whole', () => {
  const table = `[${'1.5, '.repeat(200_000)}]`;
  expect(read('arg', `lut = ${table}`).arg.get('lut').text).toHaveLength(table.length);
});

test('any text gives one to three whole sizes, or is refused', () => {
  const givesSizes = (text) => {
    let sizes = [{ value: 1n }];
    refusalOf(() => (sizes = evaluateSizes('global', text, scopeOf({ width: 8n, sigma: 1.5 })) ?? sizes));
    return (
      sizes.length >= 1 &&
      sizes.length <= 3 &&
      sizes.every(({ value }) => Number.isSafeInteger(Number(value)) && value > 0)
    );
  };
  fc.assert(fc.property(nearBindings, givesSizes), { seed: SEED, numRuns: 5000 });
});

test('any value survives being quoted as a build option', () => {
  const value = fc.string({ minLength: 1 }).filter((text) => !text.includes('"') && text === text.trim());
  const survives = (text) => parseBuildOptions(`-w -D "NAME=${text}" -I x`).defines.NAME === text;
  fc.assert(fc.property(value, survives), { seed: SEED, numRuns: 1000 });
});
