import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileBinding, parseBinding, samplerBinding } from '../../common/bindings/binding.ts';
import { ADDRESSINGS, FILTERS } from '../../common/bindings/binding.ts';
import { parseBuildOptions } from '../../common/bindings/build-options.ts';
import { evaluateContents, MAX_COMPUTED_VALUES } from '../../common/bindings/contents.ts';
import { parseExpression } from '../../common/bindings/expression.ts';
import { MAX_BINDING_LENGTH } from '../../common/bindings/tokens.ts';
import { nearBindings, refusalOf, scopeOf, SEED } from './samples.js';

const valuesOf = (contents) => (Array.isArray(contents) ? contents.map(valuesOf) : contents.value);
const contentsOf = (text, names) => valuesOf(evaluateContents(parseExpression(text), scopeOf(names)));
const number = (value) => ({ kind: 'number', value });

describe('bindings', () => {
  test.each([
    ['input', { kind: 'input', format: {} }],
    ['input(grey, f32)', { kind: 'input', format: { channels: 'grey', sample: 'f32' } }],
    ['input( F32 , Gray )', { kind: 'input', format: { channels: 'grey', sample: 'f32' } }],
    ['input(unit)', { kind: 'input', range: 'unit' }],
    ['input(rgb, range(0, 4095))', { format: { channels: 'rgb' }, range: [number(0n), number(4095n)] }],
    ['file("a.png", rgba, u8)', { kind: 'file', path: 'a.png', format: { channels: 'rgba', sample: 'u8' } }],
    [String.raw`file("C:\new\table.npy")`, { path: String.raw`C:\new\table.npy` }],
    ['file(“my mask.npy”)', { path: 'my mask.npy' }],
    ['output', { kind: 'output', size: [] }],
    ['output(1, fill=255)', { size: [number(1n)], fill: number(255n) }],
    ['output(rgba, f32, 4, 2)', { size: [number(4n), number(2n)], format: { channels: 'rgba', sample: 'f32' } }],
    ['local(64)', { kind: 'local', count: number(64n) }],
    ['same(src)', { kind: 'same', parameter: 'src' }],
    ['sampler()', { settings: { filter: 'nearest', addressing: 'clamp_to_edge', normalized: false } }],
    ['\u00a0 3\t', { kind: 'value', expression: number(3n) }],
  ])('%s', (text, binding) => expect(parseBinding(text)).toMatchObject(binding));

  test.each([
    ['', /empty/],
    ['1,5', /decimals need a point/],
    ['[1, 2', /character 6: a comma or `]`/],
    ['2 3', /character 3: an operator/],
    ['3px', /`3px` is not a number/],
    ['file("a', /never closed/],
    ['file(a)', /path in quotes/],
    ['input(grey, rgb)', /grey and rgb contradict/],
    ['input(float)', /does not take `float`/],
    ['input(range(1))', /two bounds/],
    ['output(1, 2, 3, 4)', /one to three sizes, not 4/],
    ['local()', /one count/],
    ['sampler(cubic)', /does not take `cubic`/],
    ['process.exit(1); 1', /`;` has no meaning/],
    ['('.repeat(10_000), /nests over 200 deep/],
    ['-'.repeat(10_000), /nests over 200 deep/],
    ['1'.repeat(MAX_BINDING_LENGTH + 1), /the limit is 1048576/],
  ])('refuses bad text %#', (text, message) => expect(refusalOf(() => parseBinding(text)).message).toMatch(message));

  test('any path survives being written as a binding', () => {
    const survives = (path) => parseBinding(fileBinding(path)).path === path;
    fc.assert(fc.property(fc.string({ unit: 'binary' }), survives), { seed: SEED, examples: [['"'], ['a\\']] });
  });

  test('any sampler survives being written as a binding', () => {
    for (const filter of FILTERS)
      for (const addressing of ADDRESSINGS)
        for (const normalized of [false, true]) {
          const settings = { filter, addressing, normalized };
          expect(parseBinding(samplerBinding(settings)).settings).toEqual(settings);
        }
  });

  test('any text is read, or refused with a finding that says what to do', () => {
    const outcomes = new Set();
    const isHandled = (text) => {
      const refusal = refusalOf(() => {
        const binding = parseBinding(text);
        if (binding.kind === 'value') evaluateContents(binding.expression, scopeOf({ width: 8n, sigma: 1.5 }));
      });
      outcomes.add(refusal?.code);
      expect(refusal === undefined || refusal.fix.length > 0, text).toBe(true);
    };
    fc.assert(fc.property(nearBindings, isHandled), { seed: SEED, numRuns: 20_000 });
    expect([...outcomes]).toEqual(expect.arrayContaining([undefined, 'binding-syntax', 'binding-value']));
  });
});

describe('contents', () => {
  test('lists nest, in the brackets of the binding language or of C', () => {
    expect(contentsOf('[0.25, [1, 2, 3],]')).toEqual([0.25, [1n, 2n, 3n]]);
    expect(contentsOf('{ 0.25f, (int3)(1, 2, 3) }')).toEqual([0.25, [1n, 2n, 3n]]);
  });

  test('array() counts with i, before any other name', () => {
    expect(contentsOf('array(n, 255 - i)', { n: 3n, i: 100n })).toEqual([255n, 254n, 253n]);
  });

  test('gaussian() gives 2 × radius + 1 weights of the bell curve that sum to 1', () => {
    const isBell = (sigma, radius) => {
      const weights = contentsOf('gaussian(sigma, radius)', { sigma, radius: BigInt(radius) });
      expect(weights).toHaveLength(2 * radius + 1);
      expect(weights).toEqual(weights.toReversed());
      expect(weights.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
      if (radius) expect(weights[radius + 1] / weights[radius]).toBeCloseTo(Math.exp(-1 / (2 * sigma * sigma)), 12);
    };
    fc.assert(fc.property(fc.double({ min: 0.1, max: 50, noNaN: true }), fc.nat(40), isBell), { seed: SEED });
  });

  test.each([
    ['gaussian(0, 3)', 'binding-value'],
    ['gaussian(1, 1.5)', 'binding-value'],
    ['array(0, i)', 'binding-value'],
    ['array(3)', 'binding-syntax'],
    [`array(${MAX_COMPUTED_VALUES + 1}, i)`, 'binding-too-large'],
    ['array(1000000, array(1000000, i))', 'binding-too-large'],
    ['gaussian(1, 1 << 40)', 'binding-too-large'],
    [`[${'gaussian(9, 500000),'.repeat(5000)}]`, 'binding-too-large'],
  ])('refuses bad contents %#', (text, code) => expect(refusalOf(() => contentsOf(text)).code).toBe(code));
});

describe('build options', () => {
  test('are split as a shell would, into definitions, folders and the rest', () => {
    expect(parseBuildOptions(' -DA -D B=2  -D "T=unsigned char" -I"my headers" -I inc -cl-mad-enable')).toEqual({
      defines: { A: '1', B: '2', T: 'unsigned char' },
      includeFolders: ['my headers', 'inc'],
      others: ['-cl-mad-enable'],
    });
  });

  test('cannot end in a bare -D', () => {
    expect(refusalOf(() => parseBuildOptions('-w -D')).code).toBe('definition-invalid');
  });
});
