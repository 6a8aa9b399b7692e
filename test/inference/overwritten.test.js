import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryOf } from '../../common/plan/plan.ts';
import { whollyWritten } from '../../common/source/overwriting/overwritten.ts';
import { readSource } from '../../common/source/read.ts';
import { Buffer, Context, Program } from '../../main/opencl/index.js';
import { picture, startEngine } from '../engine/engine.js';
import { plan } from './planner.js';

const XY = 'int x = get_global_id(0), y = get_global_id(1), i = y * w + x;';
const GUARDED = `${XY} if (x >= w || y >= h) return;`;
const bytes = (body) => `kernel void k(global const uchar *src, global uchar *dst, int w, int h) { ${body} }`;
const images = (body) =>
  `kernel void k(read_only image2d_t src, write_only image2d_t dst) { int2 p = (int2)(get_global_id(0), get_global_id(1)); ${body} }`;
const isOverwritten = (source, options) => memoryOf(plan(source, options).plan, 'dst').initial.overwritten ?? false;
const GROUPS = { launch: { local: '16, 8' } };

test.each([
  ['a guard and a store', bytes(`${GUARDED} dst[i] = src[i];`), GROUPS],
  ['one dimension', bytes('size_t i = get_global_id(0); if (i < w * h) dst[i] = src[i];'), { launch: { local: '64' } }],
  [
    'an image',
    images('if (p.x < get_image_width(dst) && p.y < get_image_height(dst)) write_imagef(dst, p, read_imagef(src, p));'),
    GROUPS,
  ],
  ['vstore3', bytes(`${GUARDED} vstore3(vload3(i, src).zyx, i, dst);`)],
  ['a loop over planes', bytes(`${GUARDED} for (int c = 0; c < 3; c++) dst[c * w * h + i] = src[3 * i + c];`)],
  [
    'a store on both sides of a condition on data',
    bytes(`${GUARDED} if (src[i] > 9) { dst[i] = 1; return; } dst[i] = 0;`),
  ],
  ['a border of its own', bytes(`${GUARDED} if (!x || y == h - 1) dst[i] = 0; else dst[i] = src[i - 1 + w];`)],
  ['a transpose', bytes(`${GUARDED} dst[x * h + y] = src[i];`)],
  [
    'a loop that strides by the launch',
    bytes('for (int i = get_global_id(0); i < w * h; i += get_global_size(0)) dst[i] = src[i];'),
    { launch: { global: '512' } },
  ],
])('proved: %s', (_, source, options) => expect(isOverwritten(source, options)).toBe(true));

test.each([
  ['a border that is left out', bytes(`${GUARDED} if (x > 0) dst[i] = src[i];`)],
  ['a condition on data', bytes(`${GUARDED} if (src[i] > 9) dst[i] = 1;`)],
  ['a return on data, in a loop', bytes(`${GUARDED} for (int j = 0; j < x; j++) if (!src[j]) return; dst[i] = 1;`)],
  ['a return in a switch', bytes(`${GUARDED} switch (src[i]) { case 0: return; } dst[i] = 1;`)],
  ['a jump', bytes(`${GUARDED} if (!src[i]) goto end; dst[i] = 1; end:;`)],
  ['a store behind &&', bytes(`${GUARDED} src[i] && (dst[i] = 1);`)],
  ['a channel that is left out', bytes(`${GUARDED} dst[3 * i] = dst[3 * i + 1] = src[i];`)],
  ['a read of the output', bytes(`${GUARDED} uchar old = dst[i]; dst[i] = old + src[i];`)],
  ['a read through another parameter', bytes(`${GUARDED} dst[i] = src[i] + 1;`), { bindings: { src: 'same(dst)' } }],
  [
    'an index that a helper changes',
    `void halve(int *i) { *i /= 2; } ${bytes(`${GUARDED} halve(&i); dst[i] = src[0];`)}`,
  ],
  ['an index that wraps around', bytes(`${GUARDED} dst[(uchar)i] = src[i];`), { bindings: { dst: 'output' } }],
  ['an unsigned comparison', bytes(`${GUARDED} if (x - 1 < (uint)w) dst[i] = src[i];`)],
  ['a smaller launch', bytes(`${GUARDED} dst[i] = src[i];`), { launch: { global: 'width, height - 1' } }],
  ['an offset', bytes(`${GUARDED} dst[i] = src[i];`), { launch: { offset: '1, 0' } }],
  [
    'a larger output',
    images('write_imagef(dst, p, read_imagef(src, p));'),
    { bindings: { dst: 'output(width + 1, height)' } },
  ],
])('not proved: %s', (_, source, options) => expect(isOverwritten(source, options)).toBe(false));

const { run } = startEngine();

test('a proof that needs a stated number is made for that number alone', async () => {
  const source = bytes(`${GUARDED} if (x >= border) dst[i] = src[i];`).replace('int h', 'int h, int border');
  expect(['0', '1', '0'].map((border) => isOverwritten(source, { bindings: { border } }))).toEqual([true, false, true]);
  const values = async (border) => (await run(source, { input: picture(2, 2), bindings: { border } })).values();
  expect([await values('0'), await values('1')]).toEqual([
    [0, 1, 2, 3],
    [0, 1, 0, 3],
  ]);
});

test.each([0, 1])("proved: the library's threshold, with GPU = %i", (gpu) => {
  const readInclude = (name) => {
    const file = name.replace(/^(library\/)?/, 'kernels/library/');
    return { file, text: readFileSync(file, 'utf8') };
  };
  const defines = { T: 'uchar', GPU: `${gpu}`, RUN: '16' };
  const { syntax } = readSource({ text: readFileSync('kernels/threshold.cl', 'utf8'), defines, readInclude });
  const written = (pixels, bytes) =>
    whollyWritten(syntax.reaches.get('threshold'), {
      global: [1024],
      local: [256],
      integers: { pixels: [pixels], invert: [0] },
      memories: { src: { bytes }, dst: { bytes } },
    });
  expect([written(9001, 9001), written(9001, 9002)]).toEqual([['dst'], []]);
});

const pick = (...options) => fc.constantFrom(...options);
const index = pick(
  'i',
  'i',
  'i',
  'i',
  'i + a',
  'x * h + y',
  '(h - 1 - y) * w + x',
  'y * w + min(x, w - 1 - b)',
  '(uchar)(i * (1 + 64 * b))',
);
const store = index.map((at) => `PUT(${at});`);
const condition = fc.letrec((tie) => ({
  whole: fc.oneof(
    { maxDepth: 1 },
    pick(
      'x < a',
      'y >= b',
      'x + y == a',
      'i < w * h - b',
      'src[i] > 99',
      'a',
      'x - a < (uint)w',
      'x % 2',
      'x != w - 1',
    ),
    fc.tuple(tie('whole'), pick('&&', '||', '&& !'), tie('whole')).map(([p, join, q]) => `(${p}) ${join} (${q})`),
  ),
})).whole;
const statement = fc.letrec((tie) => ({
  whole: fc.oneof(
    { maxDepth: 2, depthSize: 'large' },
    store,
    fc.tuple(condition, tie('whole'), tie('whole')).map(([c, p, q]) => `if (${c}) { ${p} } else { ${q} }`),
    fc
      .tuple(condition, pick('return;', 'i += b;', 'PUT(i); return;'), tie('whole'))
      .map(([c, p, q]) => `if (${c}) { ${p} } ${q}`),
    fc
      .tuple(condition, pick('break', 'continue'), tie('whole'))
      .map(([c, jump, p]) => `for (int j = a; j < 2; j++) { if (${c}) ${jump}; ${p} }`),
    fc.tuple(condition, tie('whole')).map(([c, p]) => `put(dst, i, ${c}); ${p}`),
  ),
})).whole;

test('what is proved to be written is written, whatever the kernel, the sizes and the data', async () => {
  const bodies = fc.sample(statement, { seed: 14, numRuns: 60 });
  const head = `#define PUT(at) dst[at] = 1\nvoid put(global uchar *dst, int i, int skips) { if (skips) return; PUT(i); }`;
  const signature = 'kernel void k(global const uchar *src, global uchar *dst, int w, int h, int a, int b, int which)';
  // One program holds them all, since the driver takes its time over each.
  const cases = bodies.map((body, i) => `if (which == ${i}) { ${body} return; }`);
  const text = `${head}\n${signature} { ${GUARDED}\n${cases.join('\n')} }`;
  const reach = readSource({ text }).syntax.reaches.get('k');
  const context = await Context.create();
  const kernel = (await Program.build(context, text, '-cl-opt-disable')).createKernel('k');
  const [src, dst] = [new Buffer(context, 512), new Buffer(context, 512)];
  const small = pick(0, 0, 1, 2);
  const trial = fc.record({
    which: fc.nat(bodies.length - 1),
    sizes: fc.tuple(fc.integer({ min: 3, max: 9 }), fc.integer({ min: 1, max: 5 }), small, small),
    groups: fc.tuple(pick(2, 3, 3), pick(2, 3, 3)),
    offset: pick([0, 0], [0, 0], [0, 0], [1, 0]),
    data: fc.uint8Array({ minLength: 64, maxLength: 64 }),
  });
  let proved = 0;
  const property = fc.asyncProperty(trial, async ({ which, sizes: [w, h, a, b], groups, offset, data }) => {
    const launch = { global: [4 * groups[0], 2 * groups[1]], local: [4, 2], offset };
    const integers = { w: [w], h: [h], a: [a], b: [b], which: [which] };
    if (!whollyWritten(reach, { ...launch, integers, memories: { dst: { bytes: w * h } } }).length) return;
    proved++;
    const result = new Uint8Array(512);
    await Promise.all([context.queue.write(src, data), context.queue.write(dst, result)]);
    await context.queue.launch(
      kernel,
      [src, dst, ...Object.values(integers).map((each) => Int32Array.from(each))],
      launch,
    );
    await context.queue.read(dst, result);
    expect(result.subarray(0, w * h).indexOf(0), bodies[which]).toBe(-1);
  });
  await fc.assert(property, { seed: 14, numRuns: 1500 });
  expect(proved).toBeGreaterThan(200);
});
