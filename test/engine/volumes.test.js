// Volumes on a real device: whole, slice by slice, and in each of OpenCL's image types.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { picture, startEngine } from './engine.js';

const { engine, run, check } = startEngine();

const [W, H, D] = [7, 5, 4];
const SPACING = { x: 0.5, y: 0.25, z: 2, unit: 'µm' };
const at = (x, y, z) => (x * 7 + y * 13 + z * 31 + x * z * 5) % 97;
const volumeOf = (valueAt, options) =>
  picture(W, H, { depth: D, type: 'f32', valueAt: (x, y, c, z) => valueAt(x, y, z, c), ...options });
const numbers = (...given) => Array.from(volumeOf(...given).data);
const input = volumeOf(at, { spacing: SPACING });
const entry = (name) => readFileSync(`kernels/${name}.cl`, 'utf8');

const STEP_Z = `kernel void step_z(global const float *src, global float *dst, int width, int height, int depth) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), plane = width * height, i = y * width + x;
  dst[z * plane + i] = src[min(z + 1, depth - 1) * plane + i] - src[z * plane + i];
}`;
const stepZ = (of) => (x, y, z) => of(x, y, Math.min(z + 1, D - 1)) - of(x, y, z);

const FLIP = `kernel void flip(global const float *src, global float *dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[y * width + x] = src[(height - 1 - y) * width + x];
}`;
const flip = (of) => (x, y, z) => of(x, H - 1 - y, z);

const FLIP_IMAGE = `kernel void flip(read_only image2d_t src, write_only image2d_t dst) {
  int x = get_global_id(0), y = get_global_id(1);
  write_imagef(dst, (int2)(x, y), read_imagef(src, (int2)(x, get_image_height(src) - 1 - y)));
}`;

const stepIn = (type) => `kernel void step_z(read_only ${type} src, write_only ${type} dst, int depth) {
  int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imagef(dst, at, read_imagef(src, (int4)(at.xy, min(at.z + 1, depth - 1), 0)) - read_imagef(src, at));
}`;

describe('a pass', () => {
  test('that uses a third dimension gets the volume', async () => {
    const result = await run(STEP_Z, { input });
    expect(result.findings).toEqual([]);
    expect(result.passes[0]).toMatchObject({ takesVolume: true, launch: { global: { value: [W, H, D] } } });
    expect(await result.read()).toEqual(volumeOf(stepZ(at), { spacing: SPACING }));
    expect(result.outputs[0].info).toMatchObject({ depth: D, spacing: SPACING });
  });

  test('takes a plane for a volume of one slice, and each slice for one where planes are asked for', async () => {
    const plane = await run(STEP_Z, { input: picture(W, H, { type: 'f32' }) });
    expect([plane.codes, await plane.values()]).toEqual([[], Array(W * H).fill(0)]);
    const planes = await run(STEP_Z, { input, planes: true });
    expect([planes.passes[0].slices, await planes.values()]).toEqual([D, numbers(() => 0)]);
  });

  test('for a plane runs on each slice, between passes that take the volume, as a buffer or an image', async () => {
    const sources = [FLIP, stepIn('image3d_t'), FLIP_IMAGE, stepIn('image2d_array_t'), FLIP, FLIP_IMAGE, STEP_Z];
    const steps = sources.map((source) => ({ source }));
    const held = engine.holdPixels(input);
    const result = await run(steps, { input: held });
    expect(result.findings).toEqual([]);
    expect(result.passes.map(({ slices }) => slices)).toEqual([D, undefined, D, undefined, D, D, undefined]);
    expect(await result.read()).toEqual(volumeOf(stepZ(stepZ(stepZ(at))), { spacing: SPACING }));
    expect(await result.values('pass1.dst')).toEqual(numbers(flip(at)));
    expect((await run(steps, { input: held })).passes.map(({ reused }) => !!reused)).toEqual([
      ...Array(6).fill(true),
      false,
    ]);
  });

  test('is cut to a region in all slices', async () => {
    const result = await run(FLIP, { input, region: { x: 2, y: 1, width: 3, height: 2 } });
    const valueAt = (x, y, _, z) => at(x + 2, 2 - y, z);
    expect(await result.read()).toEqual(picture(3, 2, { depth: D, type: 'f32', spacing: SPACING, valueAt }));
  });

  test("is planned for each slice where it rests on that slice's values, and its table numbers the slices", async () => {
    const source = `// @pass count
      // @arg total = output(1)
      // @pass list
      // @arg src = input
      // @arg rows = output(count.total[0])
      // @arg total = count.total[0]
      // @global 1
      // @pass again
      // @arg rows = list.rows
      // @arg twice = output(count(rows))
      // @arg n = count(rows)
      // @global 1
      kernel void count(global const float *src, global int *total) { if (src[get_global_id(0)] > 80) atomic_inc(total); }
      kernel void list(global const float *src, global float *rows, int total) {
        for (int i = 0, n = 0; n < total; i++) if (src[i] > 80) rows[n++] = src[i];
      }
      kernel void again(global const float *rows, global float *twice, int n) { while (n--) twice[n] = 2 * rows[n]; }`;
    const result = await run(source, { input });
    const rows = [...input.data].flatMap((value, i) => (value > 80 ? [[Math.floor(i / W / H), 2 * value]] : []));
    expect(new Set((await result.read('count.total')).columns[1].data).size).toBeGreaterThan(1);
    expect(result.outputs.at(-1).info).toEqual({ kind: 'table', rows: rows.length, columns: ['slice', 'twice'] });
    expect(await result.values()).toEqual(rows.flat());
  });

  test('carries previous from slice to slice, and starts afresh with each run', async () => {
    const source = `// @arg last = previous(dst)
      kernel void sum(global const float *src, global const float *last, global float *dst) {
        dst[get_global_id(0)] = src[get_global_id(0)] + last[get_global_id(0)];
      }`;
    const upTo = (x, y, z) => at(x, y, z) + (z && upTo(x, y, z - 1));
    for (let i = 0; i < 2; i++) expect(await (await run(source, { input })).values()).toEqual(numbers(upTo));
  });

  test('takes one plane with every slice, and refuses a volume of another depth', async () => {
    const add = `kernel void add(global const float *src, global const float *other, global float *dst) {
      dst[get_global_id(0)] = src[get_global_id(0)] + other[get_global_id(0)];
    }`;
    const first = (size) => ({
      name: 'first',
      source: `kernel void pick(global const float *src, global float *dst) { dst[get_global_id(0)] = src[get_global_id(0)]; }`,
      bindings: { dst: `output(width, height, ${size})` },
      launch: { global: `width * height * ${size}` },
    });
    const second = { source: add, input: 'original', bindings: { other: 'first.dst' } };
    const result = await run([first(1), second], { input });
    expect(await result.values()).toEqual(numbers((x, y, z) => at(x, y, z) + at(x, y, 0)));
    expect((await run([first(2), second], { input })).codes).toEqual(['slices-differ']);
  });

  test('keeps colour, also in planes, and takes one channel', async () => {
    const colour = volumeOf((x, y, z, c) => at(x, y, z) + 50 * c, { channels: 3 });
    const copy =
      'kernel void copy(global const float *src, global float *dst) { dst[get_global_id(0)] = src[get_global_id(0)]; }';
    const bindings = { src: 'input(rgb, planar)', dst: 'output(rgb, planar)' };
    for (const global of ['width * height * 3', 'width * height * depth * 3'])
      expect(await (await run(copy, { input: colour, bindings, launch: { global } })).read()).toEqual(colour);
    const green = await run(copy, { input: colour, bindings: { src: 'input(channel(1))' } });
    expect(await green.values()).toEqual(numbers((x, y, z) => at(x, y, z) + 50));
    expect((await run(copy, { input: colour, bindings: { src: 'input(channel(3))' } })).codes).toEqual([
      'binding-value',
    ]);
  });
});

describe('1-D images', () => {
  test.each(['image1d_t', 'image1d_buffer_t'])('an %s holds a picture or a list', async (type) => {
    const source = `// @arg lut = array(100, 2 * i)
      kernel void look_up(read_only ${type} src, read_only ${type} lut, write_only ${type} dst) {
        int i = get_global_id(0);
        write_imagef(dst, i, read_imagef(lut, (int)read_imagef(src, i).x));
      }`;
    const result = await run([{ source: STEP_Z.replace(' - src[z * plane + i]', '') }, { source }], { input });
    expect(result.codes).toEqual([]);
    expect(await result.values()).toEqual(numbers((x, y, z) => 2 * at(x, y, Math.min(z + 1, D - 1))));
  });

  test('an array has a layer for each row', async () => {
    const source = FLIP_IMAGE.replaceAll('image2d_t', 'image1d_array_t').replace(
      'get_image_height',
      '(int)get_image_array_size',
    );
    expect(await (await run(source, { input })).values()).toEqual(numbers(flip(at)));
  });
});

describe('calibration', () => {
  const spacingAfter = async (source, bindings, spacing = SPACING) => {
    const result = await run(source, { input: picture(16, 8, { spacing }), bindings });
    return (await result.read()).spacing;
  };

  test("follows the library's changes of size", async () => {
    expect(await spacingAfter(entry('resize'), { scale: '0.5' })).toEqual({ ...SPACING, x: 1, y: 0.5 });
    expect(await spacingAfter(entry('block-reduce'), { size: '3' })).toEqual({ ...SPACING, x: 1.5, y: 0.75 });
  });

  test('follows a warp that keeps right angles', async () => {
    const warp = entry('warp-affine');
    expect(await spacingAfter(warp, { matrix: '[[0, 2, 0], [-2, 0, 9]]' })).toEqual({ ...SPACING, x: 0.125, y: 0.25 });
    expect(await spacingAfter(warp, { angle: '30' })).toBeUndefined();
    expect((await spacingAfter(warp, { angle: '30' }, { ...SPACING, y: 0.5 })).x).toBeCloseTo(0.5, 9);
  });
});

describe('looking inside', () => {
  const maskOf = async ({ pixels }) => (await engine.read(pixels)).value.picture;

  test('Check names the voxel of a fault, and marks it', async () => {
    const { findings } = await check(STEP_Z.replace('min(z + 1, depth - 1)', '(z + 1)'), { input });
    const fault = findings.find(({ code }) => code === 'buffer-read-out-of-bounds');
    expect(fault).toMatchObject({ line: 3, count: W * H, message: expect.stringMatching(/work-item \(\d, \d, 3\)/) });
    expect(await maskOf(fault)).toEqual(volumeOf((x, y, z) => (z === 3 ? 255 : 0), { type: 'u8' }));
  });

  test('Check names the voxel outside a 3-D image', async () => {
    const { findings } = await check(stepIn('image3d_t').replace('min(at.z + 1, depth - 1)', 'at.z + depth / 4'), {
      input,
    });
    expect(findings.find(({ code }) => code === 'image-read-out-of-range')).toMatchObject({
      count: W * H,
      message: expect.stringMatching(/at \(\d, \d, 4\), outside its 7 × 5 × 4 pixels/),
    });
  });

  test('Check gathers the faults of all slices', async () => {
    const source = FLIP.replace('(height - 1 - y) * width + x', 'src[y * width + x] == 67 ? -1 : 0');
    const fault = (await check(source, { input })).findings.find(({ code }) => code === 'buffer-read-out-of-bounds');
    const wanted = volumeOf((x, y, z) => (at(x, y, z) === 67 ? 255 : 0), { type: 'u8' });
    expect(fault.message).toContain(`first slice with it is ${Math.floor(wanted.data.indexOf(255) / W / H)}.`);
    expect([fault.count, await maskOf(fault)]).toEqual([wanted.data.filter(Boolean).length, wanted]);
  });

  test('a launch that leaves out slices is named', async () => {
    const { findings } = await run(STEP_Z, { input, launch: { global: 'width, height, depth - 1' } });
    expect(findings).toMatchObject([{ code: 'launch-leaves-output', count: W * H }]);
    expect(findings[0].remedy.value).toBe('width(dst), height(dst), depth(dst)');
  });

  test('a reference is compared voxel by voxel', async () => {
    const reference = volumeOf((x, y, z) => flip(at)(x, y, z) + (x === 1 && y === 2 && z === 3));
    const { findings } = await run(FLIP, { input, expect: { picture: engine.holdPixels(reference) } });
    expect(findings[0].message).toMatch(/^1 of 140 .* at \(1, 2, 3\)/);
  });

  test('a probe is a volume', async () => {
    const whole = await run(STEP_Z, { input, probe: { line: 3, expression: 'src[z * plane + i]' } });
    expect(await whole.read('probe')).toEqual(volumeOf(at));
    const sliced = await run(FLIP, { input, probe: { line: 3, expression: 'src[(height - 1 - y) * width + x]' } });
    expect(await sliced.read('probe')).toEqual(volumeOf(flip(at)));
  });

  test('one voxel prints', async () => {
    const printAt = { x: 3, y: 2, z: 1 };
    const whole = STEP_Z.replace('  dst', 'printf("%d\\n", (int)src[z * plane + i]); dst');
    const sliced = FLIP.replace('  dst', 'printf("%d\\n", (int)src[y * width + x]); dst');
    for (const source of [whole, sliced])
      expect((await run(source, { input, printAt })).printed).toBe(`${at(3, 2, 1)}\n`);
  });
});
