import { expect, test } from 'vitest';
import { libraryEntry } from '../../main/engine/library.ts';
import { picture, startEngine } from '../engine/engine.js';

const { run } = startEngine();
const valueAt = (x, y, c) => (x * x * 7 + y * y * 13 + x * y + c * 31) % 251;
/** Several groups wide and tall, and ending within the last. */
const [grey, colour] = [1, 3].map((channels) => picture(136, 141, { channels, valueAt }));

test.each([
  ['gaussian', { sigma: '2' }, colour, { SHARED: '0' }],
  ['bilateral', { radius: '2' }, grey, { TABLED: '0' }],
  ['warp-affine', { angle: '37', scale: '0.8' }, colour, { STAGED: '0' }],
  ['median', { radius: '2' }, grey, { GPU: '0' }],
  ['erode', { radius: '2' }, colour, { GPU: '0' }],
])('a GPU’s own way through %s with %j gives the bytes of the plain one', async (name, bindings, input, plain) => {
  const resultOf = async (defines) => {
    const step = { input, bindings, defines: { GPU: '1', cl_nv_pragma_unroll: '1', ...defines } };
    return (await run(libraryEntry(name).source, step)).values();
  };
  const expected = await resultOf(plain);
  expect(new Set(expected).size).toBeGreaterThan(20);
  expect(await resultOf()).toEqual(expected);
});
