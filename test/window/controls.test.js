import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gridBinding, presetsFor, resized, sumOf } from '../../renderer/arguments/masks.ts';
import { numberText, rangeAround, stepOf } from '../../renderer/arguments/slider-range.ts';
import { FUNCTIONS } from '../../renderer/editor/opencl/functions.ts';
import { ANNOTATIONS } from '../../renderer/editor/opencl/words.ts';

test.each([
  [3, true, 0, 16],
  [128, true, 0, 255],
  [1000, true, 0, 2000],
  [0, false, 0, 1],
  [0.5, false, 0, 1],
  [0.003, false, 0, 0.01],
  [2, false, 0, 5],
  [-1.5, false, -5, 5],
])('a slider for %d (integer: %s) runs from %d to %d', (value, integer, min, max) => {
  expect(rangeAround(value, integer)).toEqual({ min, max });
});

test('a slider’s range holds its value, and stays as it is while the slider moves', () => {
  const value = fc.oneof(fc.integer(), fc.float({ noNaN: true, noDefaultInfinity: true }));
  const property = fc.property(value, (start) => {
    const integer = Number.isInteger(start);
    const range = rangeAround(start, integer);
    expect(start >= range.min && start <= range.max).toBe(true);
    expect(stepOf(range, integer)).toBeGreaterThan(0);
    for (const end of [range.min, range.max]) expect(rangeAround(end, integer, range)).toBe(range);
  });
  fc.assert(property, { seed: 1 });
});

test('a float slider writes no noise, and never an integer', () => {
  expect([0.1 + 0.2, 2, 1e-7].map((value) => numberText(value, false))).toEqual(['0.3', '2.0', '1e-7']);
});

test('a mask keeps its centre when it grows or shrinks', () => {
  const grown = resized(presetsFor(3, 3).Sharpen, 5, 5);
  expect(grown[2]).toEqual([0, -1, 5, -1, 0]);
  expect(resized(grown, 3, 3)).toEqual(presetsFor(3, 3).Sharpen);
  expect(gridBinding(resized(grown, 1, 3))).toBe('[-1, 5, -1]');
});

test('a preset has the mask’s shape; blurs keep the brightness, and edge masks give 0 on a flat picture', () => {
  for (let height = 1; height <= 9; height++) {
    for (let width = 1; width <= 9; width++) {
      for (const [name, mask] of Object.entries(presetsFor(height, width))) {
        expect(mask.map(({ length }) => length)).toEqual(Array(height).fill(width));
        expect(sumOf(mask), name).toBeCloseTo(/Sobel|Laplacian/.test(name) ? 0 : 1);
      }
    }
  }
  expect(presetsFor(1, 5).Gaussian).toEqual([[1, 4, 6, 4, 1].map((weight) => weight / 16)]);
  expect(presetsFor(1, 5).Sharpen).toEqual([[0, -1, 3, -1, 0]]);
  expect(Object.keys(presetsFor(4, 4))).toEqual(['Box blur', 'Gaussian']);
});

test('the built-ins include each family’s generated names, and none that the language lacks', () => {
  const present = 'convert_uchar4_sat_rte as_float16 vload3 vstorea_half4_rtz native_recip atomic_cmpxchg read_imageui';
  expect(present.split(' ').filter((name) => !FUNCTIONS.has(name))).toEqual([]);
  expect(['convert_float_sat', 'vload1', 'vloada_half'].filter((name) => FUNCTIONS.has(name))).toEqual([]);
});

test('the editor knows every // @ line that the manual describes', () => {
  const described = readFileSync('docs/bindings.md', 'utf8').match(/(?<=`(\/\/ )?@)\w+/g);
  expect(new Set(ANNOTATIONS.keys())).toEqual(new Set(described));
});
