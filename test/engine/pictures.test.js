// How a picture arrives in a buffer or an image, and how a result comes back.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readImage, writeImage } from '../../main/images/index.ts';
import { picture, scratchFolder, startEngine } from './engine.js';

const { run, engine } = startEngine();
const { folder } = scratchFolder();

const row = (type, channels, values) =>
  picture(values.length / channels, 1, { type, channels, valueAt: (x, y, c) => values[x * channels + c] });
const GREY = row('u8', 1, [0, 200]);
const RGB = row('u8', 3, [255, 0, 0, 10, 20, 30]);
const RGBA = row('u8', 4, [1, 2, 3, 4, 5, 6, 7, 8]);
const DEEP = row('u16', 1, [0, 4095]);

describe('a buffer', () => {
  const COPIES = ['uchar', 'float', 'short', 'uchar3', 'uchar4', 'float4']
    .map(
      (type) => `kernel void copy_${type}(global const ${type} *src, global ${type} *dst, int n) {
        for (int i = 0; i < n; i++) dst[i] = src[i];
      }`,
    )
    .join('\n');
  const copy = (type, input, src) => run(COPIES, { kernel: `copy_${type}`, input, bindings: { src, n: 'count(src)' } });

  test.each([
    ['float', GREY, 'input', 1, [0, 200]],
    ['float', GREY, 'input(unit)', 1, [0, Math.fround(200 / 255)]],
    ['short', DEEP, 'input', 1, [0, 4095]],
    ['uchar', DEEP, 'input(range(0, 4095))', 1, [0, 255]],
    ['uchar', RGB, 'input', 1, [76, 18]],
    ['uchar', RGB, 'input(rgb)', 3, [255, 0, 0, 10, 20, 30]],
    ['uchar3', RGB, 'input', 3, [255, 0, 0, 10, 20, 30]],
    ['uchar4', RGB, 'input', 4, [255, 0, 0, 255, 10, 20, 30, 255]],
    ['uchar4', GREY, 'input', 4, [0, 0, 0, 255, 200, 200, 200, 255]],
    ['uchar4', RGBA, 'input(bgra)', 4, [3, 2, 1, 4, 7, 6, 5, 8]],
    ['float4', RGB, 'input', 4, [255, 0, 0, 255, 10, 20, 30, 255]],
    ['float4', GREY, 'input(range(0, 200))', 4, [0, 0, 0, 1, 1, 1, 1, 1]],
  ])('of %s gets picture %# as its binding says', async (type, input, binding, channels, values) => {
    const report = await copy(type, input, binding);
    expect(await report.read()).toMatchObject({ width: 2, height: 1, channels });
    expect(await report.values()).toEqual(values);
  });

  test.each([
    [DEEP, 'input(range(0, 4095))'],
    [row('f32', 1, [0.25, 0.5]), 'input(range(0, 1))'],
    [row('i8', 1, [-3, 100]), 'input(range(-3, 127))'],
    [row('u16', 4, [4000, 300, 20, 65535]), 'input(range(0, 4095))'],
  ])('refuses values %# that do not fit, and offers a scaling that works', async (input, binding) => {
    const { findings } = await copy('uchar', input, 'input');
    expect(findings).toMatchObject([{ code: 'picture-does-not-fit', argument: 'src', remedy: { binding } }]);
    expect((await copy('uchar', input, binding)).codes).toEqual([]);
  });

  test('gets the chosen region alone', async () => {
    const options = { kernel: 'copy_uchar', input: picture(4, 3), bindings: { n: 'width * height' } };
    const report = await run(COPIES, { ...options, region: { x: 1, y: 1, width: 2, height: 2 } });
    expect(await report.values()).toEqual([5, 6, 9, 10]);
    const outside = await run(COPIES, { ...options, region: { x: 3, y: 0, width: 2, height: 2 } });
    expect(outside.codes).toEqual(['region-outside-picture']);
  });

  test('gets a file from the folder of the request, and again when it has changed', async () => {
    const options = { kernel: 'copy_float', folder, input: GREY, bindings: { src: 'file("маска 1.npy")', n: '2' } };
    expect((await run(COPIES, options)).findings).toMatchObject([{ code: 'file-unreadable', argument: 'src' }]);
    for (const values of [
      [0.5, -1],
      [7, 8],
    ]) {
      await writeImage(join(folder, 'маска 1.npy'), row('f32', 1, values));
      expect(await (await run(COPIES, options)).values()).toEqual(values);
    }
  });
});

describe('an image', () => {
  const IMAGES = `#define AT (int2)(get_global_id(0), get_global_id(1))
    kernel void copy_f(read_only image2d_t src, write_only image2d_t dst) { write_imagef(dst, AT, read_imagef(src, AT)); }
    kernel void copy_ui(read_only image2d_t src, write_only image2d_t dst) { write_imageui(dst, AT, read_imageui(src, AT)); }
    kernel void copy_i(read_only image2d_t src, write_only image2d_t dst) { write_imagei(dst, AT, read_imagei(src, AT)); }
    kernel void blue(read_only image2d_t src, global uint *dst) { dst[get_global_id(0)] = read_imageui(src, (int2)(get_global_id(0), 0)).z; }
    kernel void probe(read_only image2d_t src, sampler_t how, float2 at, global float *out) { *out = read_imagef(src, how, at).x; }`;

  test.each([
    ['copy_f', row('u8', 1, [0, 255]), 'f32', 1, [0, 1]],
    ['copy_f', row('u16', 3, [0, 65535, 0]), 'f32', 4, [0, 1, 0, 1]],
    ['copy_f', row('f32', 1, [-2.5, 1e6]), 'f32', 1, [-2.5, 1e6]],
    ['copy_ui', RGB, 'u8', 4, [255, 0, 0, 255, 10, 20, 30, 255]],
    ['copy_ui', DEEP, 'u16', 1, [0, 4095]],
    ['copy_ui', row('u8', 2, [1, 2, 3, 4]), 'u8', 2, [1, 2, 3, 4]],
    ['copy_i', GREY, 'i16', 1, [0, 200]],
    ['copy_i', row('i32', 1, [-70000, 5]), 'i32', 1, [-70000, 5]],
  ])('in %s has the format that its calls and picture %# need', async (kernel, input, type, channels, values) => {
    const report = await run(IMAGES, { kernel, input });
    expect(report.codes).toEqual([]);
    expect(await report.read()).toMatchObject({ type, channels });
    expect(await report.values()).toEqual(values);
  });

  test('shows grey in every colour to a kernel that names them', async () => {
    expect(await (await run(IMAGES, { kernel: 'blue', input: GREY })).values()).toEqual([0, 200]);
  });

  test('keeps a stated format, which is reported if it contradicts the calls', async () => {
    const report = await run(IMAGES, { kernel: 'copy_f', input: GREY, bindings: { src: 'input(u8)' } });
    expect(report.findings).toMatchObject([{ argument: 'src', code: 'image-format-contradicts-call' }]);
    const kept = await run(IMAGES, { kernel: 'copy_f', input: GREY, bindings: { dst: 'output(unorm8)' } });
    expect(await kept.values()).toEqual([0, 200]);
  });

  test('of floats is saved in the units of its integer input', async () => {
    const report = await run(IMAGES, { kernel: 'copy_f', input: DEEP });
    expect((await engine.save(report.outputs[0].ref, join(folder, 'deep.png'))).ok).toBe(true);
    expect(await readImage(join(folder, 'deep.png'))).toMatchObject(DEEP);
  });

  test.each([
    ['sampler()', '[1.25, 0.5]', 20],
    ['sampler(linear)', '[1.25, 0.5]', 17.5],
    ['sampler()', '[9, 0]', 20],
    ['sampler(clamp)', '[9, 0]', 0],
    ['sampler(normalized)', '[0.25, 0.75]', 30],
    ['sampler(repeat, normalized)', '[1.25, 0.25]', 10],
    ['sampler(mirrored_repeat, normalized)', '[1.25, 0.25]', 20],
  ])('of rows, read through %s at %s, gives %d', async (how, at, value) => {
    const bindings = { src: '[[10, 20], [30, 40]]', how, at, out: 'output(1)' };
    expect(await (await run(IMAGES, { kernel: 'probe', bindings })).values()).toEqual([value]);
  });
});
