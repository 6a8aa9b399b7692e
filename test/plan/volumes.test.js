// What the planner makes of volumes, of calibration and of halos, without a device.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { memoryOf } from '../../common/plan/plan.ts';
import { SEED } from '../bindings/samples.js';
import { plan, summary } from '../inference/planner.js';

const SPACING = { x: 2, y: 3, z: 5, unit: 'mm' };
const VOLUME = { width: 60, height: 36, depth: 10, channels: 1, type: 'f32', spacing: SPACING };

const kernel = (parameters, body, lines = '') => `${lines}
  kernel void k(global const float *src, global float *dst, ${parameters}) {
    int x = get_global_id(0), y = get_global_id(1); ${body}
  }`;
const plane = (body, lines) => kernel('int w, int h', body, lines);
const deep = (body, lines) => kernel('int w, int h, int d', `int z = get_global_id(2); ${body}`, lines);
const flat = (parameters, body) =>
  `kernel void k(global const float *src, global float *dst, ${parameters}) { int i = get_global_id(0); ${body} }`;
const images = (from, to, body) => `kernel void k(read_only ${from} src, write_only ${to} dst) {
  int x = get_global_id(0), y = get_global_id(1); ${body} }`;

const OWN = '(z * h + y) * w + x';
const COPY = plane('dst[y * w + x] = src[y * w + x];');

function outcome(text, options) {
  const planned = plan(text, { ...VOLUME, ...options });
  if (!planned.plan) return summary(planned);
  const { width, height, depth = 1 } = memoryOf(planned.plan, 'dst').memory;
  const { slices, launch, outputs } = planned.plan;
  const { x, y, z } = outputs[0].spacing ?? {};
  const how = `${slices ? `${slices} × ` : ''}${launch.asked.join('×')}`;
  return `${how} makes ${width}×${height}×${depth} at ${[x, y, z].map((each) => each ?? '?').join(' ')}`;
}

describe('sizes, launches and spacing', () => {
  test.each([
    ['a plane', COPY, '10 × 60×36 makes 60×36×1 at 2 3 5'],
    ['a flat plane', flat('int n', 'if (i < n) dst[i] = src[i];'), '10 × 2160 makes 60×36×1 at 2 3 5'],
    ['a volume', deep(`if (z < d) dst[${OWN}] = src[${OWN}];`), '60×36×10 makes 60×36×10 at 2 3 5'],
    ['no depth', plane(`int z = get_global_id(2); dst[${OWN}] = src[${OWN}];`), '60×36×10 makes 60×36×10 at 2 3 5'],
    [
      'a flat volume',
      flat('int w, int h, int d', 'if (i < w * h * d) dst[i] = src[i];'),
      '21600 makes 60×36×10 at 2 3 5',
    ],
    [
      'a vector of sizes',
      kernel('int4 size', 'int i = (get_global_id(2) * size.y + y) * size.x + x; dst[i] = src[i];'),
      '60×36×10 makes 60×36×10 at 2 3 5',
    ],
    [
      'columns',
      kernel('int w, int h, int depth', `for (int z = 0; z < depth; z++) dst[${OWN}] = src[${OWN}];`),
      '60×36 makes 60×36×10 at 2 3 5',
    ],
    [
      'a projection',
      kernel(
        'int w, int h, int depth',
        `float s = 0; for (int z = 0; z < depth; z++) s += src[${OWN}]; dst[y * w + x] = s;`,
      ),
      '60×36 makes 60×36×1 at 2 3 ?',
    ],
    [
      'a flat projection',
      flat('int w, int h, int nz', 'float s = 0; for (int z = 0; z < nz; z++) s += src[z * w * h + i]; dst[i] = s;'),
      '2160 makes 60×36×1 at 2 3 ?',
    ],
    [
      'every other voxel',
      deep('if (z < d / 2) dst[(z * (h / 2) + y) * (w / 2) + x] = src[(2 * z * h + 2 * y) * w + 2 * x];'),
      '30×18×5 makes 30×18×5 at 4 6 10',
    ],
    ['every other pixel', plane('dst[y * (w / 2) + x] = src[2 * y * w + 2 * x];'), '10 × 30×18 makes 30×18×1 at 4 6 5'],
    [
      'twice the pixels',
      plane('dst[y * 2 * w + x] = src[y / 2 * w + x / 2];'),
      '10 × 120×72 makes 120×72×1 at 1 1.5 5',
    ],
    ['a reslice', deep(`dst[(y * d + z) * w + x] = src[${OWN}];`), '60×36×10 makes 60×10×36 at 2 5 3'],
    ['x for z', deep(`dst[(x * h + y) * d + z] = src[${OWN}];`), '60×36×10 makes 10×36×60 at 5 3 2'],
    ["NumPy's order of ids", deep('int i = (x * h + y) * w + z; dst[i] = src[i];'), '10×36×60 makes 60×36×10 at 2 3 5'],
    [
      'a projection from the side',
      plane('float s = 0; for (int j = 0; j < h; j++) s += src[(y * h + j) * w + x]; dst[y * w + x] = s;'),
      '60×10 makes 60×10×1 at 2 5 ?',
    ],
    [
      'a sum for each slice',
      flat('int w, int h', 'float s = 0; for (int j = 0; j < w * h; j++) s += src[i * w * h + j]; dst[i] = s;'),
      '10 makes 10×1×1 at ? ? ?',
    ],
    ['a transposition', plane('dst[x * h + y] = src[y * w + x];'), '10 × 60×36 makes 36×60×1 at 3 2 5'],
    [
      'a 3-D image',
      images(
        'image3d_t',
        'image3d_t',
        'int4 p = (int4)(x, y, get_global_id(2), 0); write_imagef(dst, p, read_imagef(src, p));',
      ),
      '60×36×10 makes 60×36×10 at 2 3 5',
    ],
    [
      'a resliced image',
      images(
        'image3d_t',
        'image3d_t',
        'int4 p = (int4)(x, y, get_global_id(2), 0); write_imagef(dst, p.xzyw, read_imagef(src, p));',
      ),
      '60×36×10 makes 60×10×36 at 2 5 3',
    ],
    [
      'an image from the side',
      images(
        'image3d_t',
        'image2d_t',
        'float4 s = 0; for (int j = 0; j < get_image_height(src); j++) s += read_imagef(src, (int4)(x, j, y, 0)); write_imagef(dst, (int2)(x, y), s);',
      ),
      '60×10 makes 60×10×1 at 2 5 ?',
    ],
    [
      'a plane of one',
      images('image3d_t', 'image2d_t', 'write_imagef(dst, (int2)(x, y), read_imagef(src, (int4)(x, y, 3, 0)));'),
      '60×36 makes 60×36×1 at 2 3 ?',
    ],
    [
      'a line that says so',
      plane('dst[y * w + x] = src[y * w + x];', '// @axes xyz\n// @arg dst = output(width, height)'),
      '60×36 makes 60×36×1 at 2 3 ?',
    ],
    [
      'a condition on the depth',
      plane('dst[y * w + x] = src[y * w + x] * V;', '// @param V = depth > 1\n// @require depth == 10'),
      '10 × 60×36 makes 60×36×1 at 2 3 5',
    ],
  ])('%s', (_, text, wanted) => expect(outcome(text)).toBe(wanted));

  test('slices that are taken for the fastest axis are named', () => {
    const { findings } = plan(deep('int i = (x * h + y) * d + z; dst[i] = src[i] - src[max(i - 1, 0)];'), VOLUME);
    expect(findings).toContainEqual(expect.objectContaining({ code: 'layout-unclear', argument: 'src' }));
  });

  const sized = { bindings: { dst: 'output(20, 10)' }, launch: { global: '20, 10' }, depth: 1 };
  test.each([
    ['a crop keeps it', 'src[(y + 4) * w + x + 7]', '', '2 3 5'],
    ['a fraction leaves none', 'src[(int)(y * 3.6f) * w + (int)(src[0] * x)]', '', '? ? ?'],
    ['a line states it', 'src[0]', '// @spacing pixel_width * 3, pixel_depth', '6 5 5'],
    ['a line takes it away', 'src[y * w + x]', '// @spacing 0', '? ? ?'],
  ])('%s', (_, read, lines, wanted) =>
    expect(outcome(plane(`dst[y * 20 + x] = ${read};`, lines), sized)).toBe(`20×10 makes 20×10×1 at ${wanted}`),
  );

  test('a projection that states only its type is still a plane', () => {
    const body = `float s = 0; for (int z = 0; z < depth; z++) s += src[${OWN}]; dst[y * w + x] = s;`;
    const text = kernel('int w, int h, int depth', body, '// @arg dst = output(f32)');
    expect(outcome(text)).toBe('60×36 makes 60×36×1 at 2 3 ?');
  });

  test('a zoom by a setting leaves none, though the size stays', () => {
    const text = kernel('int w, int h, float f', 'dst[y * w + x] = src[(int)(y * f) * w + (int)(x * f)];');
    expect(outcome(text, { bindings: { f: '0.5', dst: 'output' }, launch: { global: 'width, height' } })).toMatch(
      /at \? \? \?$/,
    );
  });

  test('the launch and the memory cover any volume', () => {
    const side = fc.integer({ min: 1, max: 200 });
    const text = deep(`if (x < w && y < h && z < d) dst[${OWN}] = src[${OWN}];`, '// @local 4, 4, 4');
    const covers = (width, height, depth) => {
      const planned = plan(text, { ...VOLUME, width, height, depth }).plan;
      expect(planned.launch.global).toEqual([width, height, depth].map((each) => Math.ceil(each / 4) * 4));
      expect(memoryOf(planned, 'dst').memory.bytes).toBe(4 * width * height * depth);
    };
    fc.assert(fc.property(side, side, side, covers), { seed: SEED, numRuns: 25 });
  });
});

describe('the name depth', () => {
  test('is left open where it counts something else', () => {
    const text = kernel('int w, int h, int depth', 'dst[y * w + x] = src[y * w + x] / (1 << depth);');
    expect(outcome(text)).toBe('argument-unbound depth');
    expect(outcome(text, { bindings: { depth: '12' } })).toBe('10 × 60×36 makes 60×36×1 at 2 3 5');
  });

  test("gives way to a setting, and the picture's is then depth(src)", () => {
    const text = deep(`if (z < d) dst[${OWN}] = src[${OWN}] * BITS;`, '// @let depth = 12\n// @param BITS = depth');
    const planned = plan(text, VOLUME).plan;
    expect([planned.definitions[0].text, planned.launch.asked]).toEqual(['12', [60, 36, 10]]);
  });

  test('is not what a third dimension over the channels runs through', () => {
    const text = plane('int i = (y * w + x) * 3 + get_global_id(2); dst[i] = src[i];');
    expect(outcome(text, { channels: 3 })).toBe('10 × 60×36×3 makes 60×36×1 at 2 3 5');
  });
});

describe('the halo', () => {
  const haloOf = (text, options) => plan(text, { ...VOLUME, ...options }).plan.halo;

  test('is what the source states, for all repeats', () => {
    expect(haloOf(plane('dst[y * w + x] = src[x];', '// @let r = 1.5\n// @halo r'))).toEqual({ x: 2, y: 2, z: 0 });
    expect(haloOf(deep(`dst[${OWN}] = src[x];`, '// @halo 1, 2, 3\n// @repeat 2'))).toEqual({ x: 2, y: 4, z: 6 });
  });

  test.each([
    COPY,
    plane('if (x >= w || y >= h) return; const int i = mad24(y, w, x); dst[i] = sqrt(src[i]);'),
    deep(`if (x < w && y < h && z < d) dst[${OWN}] = src[${OWN}];`),
    flat('int n', 'if (i < n) dst[i] = src[i] > 3 ? 1 : 0;'),
    images('image2d_t', 'image2d_t', 'int2 p = (int2)(x, y); write_imagef(dst, p, 2 * read_imagef(src, p));'),
  ])('is 0 for %s', (text) => expect(haloOf(text)).toEqual({ x: 0, y: 0, z: 0 }));

  test.each([
    plane('dst[y * w + x] = src[y * w + min(x + 1, w - 1)];'),
    plane('dst[y * w + x] = src[y * w + x] + x;'),
    plane('dst[y * w + x] = src[y * w + x] / w;'),
    plane('dst[y * w + x] = src[y * w + x] - src[0];'),
    plane('if (x < 10) dst[y * w + x] = src[y * w + x];'),
    plane('if (x >= w - 1) return; dst[y * w + x] = src[y * w + x];'),
    plane('int i = y * w + x; dst[i] = 0; i--; dst[y * w + x] = src[i];'),
    plane('dst[y * w + x] = (&src[y * w + x])[1];'),
    plane('global const float *p = src; dst[y * w + x] = p[3];'),
    plane('dst[y * w + x] = src[y * w + x] + get_local_id(0);'),
    plane('dst[y * w + x] = src[y * w + x] * W;', '// @param W = width'),
    kernel('int w, int h, float k', 'dst[y * w + x] = src[y * w + x] * k;', '// @arg k = 1.0f / height'),
    `int where() { return get_global_id(0); } ${plane('dst[y * w + x] = src[y * w + x] + where();')}`,
  ])('is not known for %s', (text) => expect(haloOf(text)).toBeUndefined());
});
