// Kernels in CLIJ's dialect, written for these tests.
import { expect, test } from 'vitest';
import { picture, startEngine } from './engine.js';

const { run, check } = startEngine();

const [W, H, D] = [6, 4, 3];
const spacing = { x: 1, y: 2, z: 3, unit: 'µm' };
const at = (x, y, z) => (x * 37 + y * 11 + z * 59) % 200;
const input = picture(W, H, { depth: D, spacing, valueAt: (x, y, _, z) => at(x, y, z) });
const made = (width, height, options, valueAt) =>
  picture(width, height, { ...options, valueAt: (x, y, _, z) => valueAt(x, y, z) });

const kernel = (body, more = '', filter = 'NEAREST') => `
  constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_${filter};
  kernel void k(IMAGE_dst_TYPE dst, IMAGE_src_TYPE src ${more}) {
    const int x = get_global_id(0), y = get_global_id(1);
    ${body}
  }`;

const RISE = kernel(
  `const int z = get_global_id(2);
  const POS_src_TYPE here = POS_src_INSTANCE(x, y, z, 0);
  const float rise = READ_src_IMAGE(src, sampler, here + (int4)(0, 0, 1, 0)).x - READ_IMAGE(src, sampler, here).x;
  WRITE_IMAGE(dst, here, CONVERT_dst_PIXEL_TYPE(rise * gain + GET_IMAGE_DEPTH(src)));`,
  ', float gain',
);
const rise = (x, y, z) => (at(x, y, Math.min(z + 1, D - 1)) - at(x, y, z)) * 4.5 + D;

test('reads clamp to the edge, conversions saturate, and an output has the type of the input or its own', async () => {
  const bytes = await run(RISE, { input, bindings: { gain: '4.5' } });
  expect(bytes.findings).toEqual([]);
  expect(bytes.passes[0].arguments.filter(({ partOf }) => !partOf).map(({ name }) => name)).toEqual([
    'dst',
    'src',
    'gain',
  ]);
  const saturated = (...place) => Math.min(255, Math.max(0, rise(...place)));
  expect(await bytes.read()).toEqual(made(W, H, { depth: D, spacing }, saturated));
  const floats = await run(RISE, { input, bindings: { gain: '4.5', dst: 'output(f32)' } });
  expect(await floats.read()).toEqual(made(W, H, { depth: D, spacing, type: 'f32' }, rise));
});

test('a kernel for a plane runs on each slice, takes a list, and its writes outside are dropped', async () => {
  const body = `const int2 here = (int2){x, y};
    const IMAGE_lut_PIXEL_TYPE value = READ_IMAGE(lut, sampler, POS_lut_INSTANCE(READ_IMAGE(src, sampler, here).x, 0, 0, 0)).x;
    WRITE_dst_IMAGE(dst, here + (int2)(1, 0), CONVERT_dst_PIXEL_TYPE(value));`;
  const result = await run(kernel(body, ', IMAGE_lut_TYPE lut'), { input, bindings: { lut: 'array(256, 255 - i)' } });
  expect([result.codes, result.passes[0].slices]).toEqual([[], D]);
  expect(await result.read()).toEqual(made(W, H, { depth: D, spacing }, (x, y, z) => x && 255 - at(x - 1, y, z)));
});

test('an output has the sides that its ids run along in the input', async () => {
  const body = `float sum = 0;
    for (int i = 0; i < GET_IMAGE_WIDTH(src); i++) sum += READ_IMAGE(src, sampler, POS_src_INSTANCE(i, y, x, 0)).x;
    WRITE_IMAGE(dst, POS_dst_INSTANCE(x, y, 0, 0), CONVERT_dst_PIXEL_TYPE(sum / GET_IMAGE_WIDTH(src)));`;
  const mean = (z, y) => Array.from({ length: W }, (_, x) => at(x, y, z)).reduce((a, b) => a + b) / W;
  const result = await run(kernel(body), { input, bindings: { dst: 'output(f32)' } });
  expect(await result.read()).toEqual(made(D, H, { type: 'f32', spacing: { x: 3, y: 2, unit: 'µm' } }, mean));
});

test('a picture that is read through a linear sampler is interpolated', async () => {
  const body = `const float value = READ_IMAGE(src, sampler, ((float2){x + 1.0f, y + 0.5f})).x;
    WRITE_IMAGE(dst, POS_dst_INSTANCE(x, y, 0, 0), value);`;
  const result = await run(kernel(body, '', 'LINEAR'), { input, bindings: { dst: 'output(f32)' } });
  const between = (x, y, z) => (at(x, y, z) + at(Math.min(x + 1, W - 1), y, z)) / 2;
  expect(await result.values()).toEqual([...made(W, H, { depth: D, type: 'f32' }, between).data]);
});

test("findings are at the user's lines", async () => {
  const broken = await run(RISE.replace('rise * gain', 'rise * gian'), { input, bindings: { gain: '1' } });
  expect(broken.findings).toMatchObject([{ severity: 'error', line: 8, message: expect.stringContaining('gian') }]);
  const divided = RISE.replace('rise * gain', '0 * gain / rise');
  const checked = await check(divided, { input, bindings: { gain: '1', dst: 'output(f32)' } });
  expect(checked.findings.filter(({ code }) => code === 'stores-nan')).toMatchObject([{ line: 8, count: W * H }]);
});
