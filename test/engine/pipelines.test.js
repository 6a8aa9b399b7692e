import { describe, expect, test } from 'vitest';
import { picture, scratchFolder, startEngine } from './engine.js';

const { engine, run, plan, check } = startEngine();
const { write } = scratchFolder();

// One text for most tests, since comments cost no new build.
const KERNELS = `
#define AT (get_global_id(1) * get_global_size(0) + get_global_id(0))
typedef struct { int count; float mean; } Summary;
kernel void add(global const int *src, global int *dst, int k) { dst[AT] = src[AT] + k; }
kernel void times(global const int *src, global int *dst, int k) { dst[AT] = src[AT] * k; }
kernel void minus(global const int *src, global const int *other, global int *dst) { dst[AT] = src[AT] - other[AT]; }
kernel void halved(global const float *src, global float *dst) { dst[AT] = src[AT] / 2; }
kernel void negate(global int *data) { data[AT] = -data[AT]; }
kernel void larger(global const int *src, global const int *last, global int *dst) { dst[AT] = max(src[AT], last[AT]); }
kernel void summarise(global const int *src, global Summary *out, int width, int height) {
  if (AT) return;
  int sum = 0;
  for (int i = 0; i < width * height; i++) sum += src[i];
  out[0].count = width * height;
  out[0].mean = (float)sum / (width * height);
}
kernel void shift(global const int *src, global int *dst, global int *changed) {
  dst[AT] = src[AT] >> 1;
  if (dst[AT]) *changed = 1;
}
kernel void number(global int *dst, int rows) { if (get_global_id(0) < rows) dst[get_global_id(0)] = get_global_id(0) + 1; }
kernel void odd_only(global const int *src, global int *dst) { if (src[AT] & 1) dst[AT] = src[AT]; }
kernel void to_image(global const int *src, write_only image2d_t dst) {
  write_imagei(dst, (int2)(get_global_id(0), get_global_id(1)), src[AT] + 1);
}
kernel void from_image(read_only image2d_t src, global int *dst) {
  dst[AT] = read_imagei(src, (int2)(get_global_id(0), get_global_id(1))).x * 10;
}
`;

const input = engine.holdPixels(picture(2, 2, { type: 'i32', valueAt: (x, y) => 1 + x + 2 * y }));
const source = (...lines) => KERNELS + lines.map((line) => `// @${line}\n`).join('');
const step = (name, kernel, bindings, rest) => ({ name, kernel, bindings, source: KERNELS, ...rest });
const TWO = source('pass first add', 'arg k = 10', 'pass second times', 'arg k = 2');

async function valuesOf(target, options) {
  const report = await run(target, { input, ...options });
  expect(report.findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
  return report.values();
}

describe('passes of one source', () => {
  test('each is fed the result of the one before', async () => {
    const report = await run(TWO, { input });
    expect(report.passes.map(({ name, kernel }) => [name, kernel])).toEqual([
      ['first', 'add'],
      ['second', 'times'],
    ]);
    expect(report.result).toBe('second.dst');
    expect(report.bound.src).toBe('first.dst');
    expect(await report.values()).toEqual([22, 24, 26, 28]);
    expect(await report.values('first.dst')).toEqual([11, 12, 13, 14]);
  });

  test('a binding goes to the pass that it names, or else to all', async () => {
    expect(await valuesOf(TWO, { bindings: { 'second.k': '3' } })).toEqual([33, 36, 39, 42]);
    expect(await valuesOf(TWO, { bindings: { k: '3' } })).toEqual([12, 15, 18, 21]);
    const { findings } = await run(TWO, { input, bindings: { 'third.k': '3' } });
    expect(findings).toMatchObject([{ code: 'pass-unknown', fix: 'Name one of first, second.' }]);
  });

  test('those that read one picture each get it as they asked for it', async () => {
    const readers = source(
      ...['pass first add', 'arg k = 10'],
      ...['pass changed negate', 'arg data = copy(input)'],
      ...['pass half halved', 'arg src = input'],
      ...['pass last minus', 'arg src = first.dst', 'arg other = input'],
    );
    const other = engine.holdPixels(picture(2, 2, { type: 'i32', valueAt: (x, y) => 8 * x + 4 * y }));
    for (const [fed, k, halves] of [
      [input, 10, [0.5, 1, 1.5, 2]],
      [other, 10, [0, 4, 2, 6]],
      [other, 7, [0, 4, 2, 6]],
      [input, 7, [0.5, 1, 1.5, 2]],
    ]) {
      const report = await run(readers, { input: fed, bindings: { k: `${k}` } });
      expect(await report.values()).toEqual([k, k, k, k]);
      expect(await report.values('half.dst')).toEqual(halves);
    }
  });

  test('fill=none spares the fill, but not for a first frame, a launch that the user sizes, or Check', async () => {
    const odd = source('pass only odd_only', 'arg dst = output(fill=none)');
    const fives = engine.holdPixels(picture(2, 2, { type: 'i32', valueAt: () => 5 }));
    const after = async (target, options) => {
      await run(target, { input: fives });
      return (await run(target, { input, ...options })).values();
    };
    expect(await after(odd)).toEqual([1, 5, 3, 5]);
    expect(await after(odd, { launch: { global: '2, 1' } })).toEqual([1, 0, 0, 0]);
    expect(await after(odd, { launch: { offset: '0, 1' } })).toEqual([0, 0, 3, 0]);
    const carried = source('pass only larger', 'arg last = previous(dst)', 'arg dst = output(fill=none)');
    expect(await after(carried)).toEqual([1, 2, 3, 4]);
    expect((await check(odd, { input })).findings.map(({ code }) => code)).toContain('output-never-written');
  });

  test('@result picks what is shown', async () => {
    expect(await valuesOf(`${TWO}// @result first.dst`)).toEqual([11, 12, 13, 14]);
    const { findings } = await run(`${TWO}// @result first.out`, { input });
    expect(findings).toMatchObject([{ code: 'output-unknown', fix: 'Name one of first.dst, second.dst.' }]);
  });

  test('a pass combines an earlier result with the input', async () => {
    const text = source('pass a times', 'arg k = 5', 'pass b minus', 'arg other = a.dst');
    expect(await valuesOf(text)).toEqual([-4, -8, -12, -16]);
  });

  test('@when leaves a pass out', async () => {
    const text = source('let on = 0', 'pass a add', 'arg k = 10', 'when on', 'pass b times', 'arg k = 2');
    expect(await valuesOf(text)).toEqual([2, 4, 6, 8]);
    expect(await valuesOf(text, { bindings: { on: '1' } })).toEqual([22, 24, 26, 28]);
  });

  test('a pass cannot take what comes after it', async () => {
    const { findings } = await run(source('pass a add', 'arg src = b.dst', 'arg k = 1', 'pass b negate'), { input });
    expect(findings).toMatchObject([{ code: 'pass-unknown', pass: 'a', argument: 'src' }]);
  });

  test('a kernel may come from a header', async () => {
    write('kernels.h', KERNELS);
    const text = '#include "kernels.h"\n// @pass a add\n// @pass b times\n// @arg k = 2';
    const file = write('main.cl', text);
    expect(await valuesOf(text, { file, bindings: { 'a.k': '1' } })).toEqual([4, 6, 8, 10]);
  });
});

describe('what a pass takes from an earlier one', () => {
  test('another element type keeps the values', async () => {
    expect(await valuesOf(source('pass a add', 'arg k = 0', 'pass b halved'))).toEqual([0.5, 1, 1.5, 2]);
  });

  test('buffers and images follow each other', async () => {
    const text = source('pass a to_image', 'pass b from_image', 'pass c to_image', 'pass d add', 'arg k = 0');
    expect(await valuesOf(text)).toEqual([21, 31, 41, 51]);
  });

  test('a copy is changed in place, and the original stays', async () => {
    const text = source('pass a add', 'arg k = 1', 'pass b negate', 'arg data = copy(a.dst)');
    const report = await run(text, { input });
    expect(await report.values()).toEqual([-2, -3, -4, -5]);
    expect(await report.values('a.dst')).toEqual([2, 3, 4, 5]);
  });

  const SUMMARY = ['pass stats summarise', 'arg out = output(1)'];

  test('a struct is a table with named columns, and its members are scalars', async () => {
    const report = await run(source(...SUMMARY, 'pass b add', 'arg k = stats.out[0].mean * 2'), { input });
    expect((await report.read('stats.out')).columns.map(({ name }) => name)).toEqual(['count', 'mean']);
    expect(await report.values('stats.out')).toEqual([4, 2.5]);
    expect(await report.values()).toEqual([6, 7, 8, 9]);
  });

  test('a pass that applies a table works on the last picture', async () => {
    const text = source('pass a times', 'arg k = 10', ...SUMMARY, 'pass b add', 'arg k = stats.out[0].mean');
    expect(await valuesOf(text)).toEqual([35, 45, 55, 65]);
  });

  test.each([
    ['stats.out[0].count - 1', [1, 2, 3]],
    ['stats.out[0].count - 4', []],
  ])('a size of %s', async (size, expected) => {
    const text = source(...SUMMARY, 'pass b number', `arg dst = output(${size})`, `arg rows = ${size}`, 'global 4');
    expect(await valuesOf(text)).toEqual(expected);
  });

  test.each([
    ['stats.out[1].count', 'stats.out[1] is past the end: it has 1 element.'],
    ['stats.out[0].sum', 'stats.out[0] has no member sum.'],
    ['stats.out[0]', 'stats.out[0] is more than one number.'],
  ])('%s is refused', async (binding, message) => {
    const { findings } = await run(source(...SUMMARY, 'pass b add', `arg k = ${binding}`), { input });
    expect(findings).toMatchObject([{ severity: 'error', pass: 'b', message: expect.stringContaining(message) }]);
  });

  test('the table of every pass is there without a run', async () => {
    const report = await plan(source(...SUMMARY, 'pass b add', 'arg k = stats.out[0].count'), { input });
    expect(report.passes.map((pass) => pass.arguments.length)).toEqual([4, 3]);
    expect(report.findings).toMatchObject([{ severity: 'note', code: 'value-not-run' }]);
    expect(report.outputs).toEqual([]);
  });
});

describe('repeats', () => {
  test.each([1, 2, 3, 300])('%i times, swapping two buffers', async (count) => {
    const text = source('pass a add', 'arg k = 1', 'arg src = previous(dst)', `repeat ${count}`);
    const expected = [1, 2, 3, 4].map((value) => value + count);
    expect(await valuesOf(text)).toEqual(expected);
    expect(await valuesOf(text)).toEqual(expected);
  });

  test('repeats that hand nothing on are noted, with the binding that would', async () => {
    const { findings } = await run(source('pass a add', 'arg k = 1', 'repeat 3'), { input });
    expect(findings).toMatchObject([{ code: 'repeats-alike', remedy: { argument: 'src', binding: 'previous(dst)' } }]);
    expect((await run(source('pass a negate', 'repeat 3'), { input })).findings).toEqual([]);
  });

  const UNTIL = ['pass a times', 'arg k = 8', 'pass b shift', 'arg src = previous(dst)', 'arg changed = output(1)'];

  test('until a flag stays clear', async () => {
    const report = await run(source(...UNTIL, 'repeat 100 while changed'), { input });
    expect(report.passes[1].repeats).toBe(6);
    expect(report.codes).not.toContain('output-never-written');
    expect(await report.values()).toEqual([0, 0, 0, 0]);
  });

  test('running out of repeats is a warning', async () => {
    const report = await run(source(...UNTIL, 'repeat 2 while changed'), { input });
    expect(report.codes).toEqual(['repeats-exhausted']);
    expect(await report.values()).toEqual([2, 4, 6, 8]);
  });
});

describe('steps', () => {
  const [a, b, c] = [step('a', 'add', { k: '10' }), step('b', 'times', { k: '2' }), step('c', 'add', { k: '1' })];

  test('each is fed the one before, or what it names', async () => {
    expect(await valuesOf([a, b, c])).toEqual([23, 25, 27, 29]);
    expect(await valuesOf([a, b, { ...c, input: 'a' }])).toEqual([12, 13, 14, 15]);
    expect(await valuesOf([a, b, { ...c, input: 'original' }])).toEqual([2, 3, 4, 5]);
    expect(await valuesOf([a, b, step('d', 'minus', { other: 'original' })])).toEqual([21, 22, 23, 24]);
  });

  test('a source of several passes is one step', async () => {
    const two = { name: 'two', source: TWO };
    const report = await run([two, step('d', 'minus', { other: 'two.first.dst' })], { input });
    expect(report.passes.map(({ name }) => name)).toEqual(['two.first', 'two.second', 'd']);
    expect(await report.values()).toEqual([11, 12, 13, 14]);
    expect(await valuesOf([two, c, step('d', 'minus', { other: 'two.dst' })])).toEqual([1, 1, 1, 1]);
  });

  test('one that is off hands on what it is fed', async () => {
    expect(await valuesOf([a, { ...b, enabled: false }, c])).toEqual([12, 13, 14, 15]);
    expect(await valuesOf([a, { ...b, enabled: false }])).toEqual([11, 12, 13, 14]);
    const named = step('d', 'minus', { other: 'b.dst' });
    expect(await valuesOf([a, { ...b, enabled: false }, c, named])).toEqual([1, 1, 1, 1]);
  });

  test('only what follows a change runs again', async () => {
    const reused = async (steps) => (await run(steps, { input })).passes.map((pass) => pass.reused ?? false);
    await run([a, b, c], { input });
    expect(await reused([a, b, step('c', 'add', { k: '2' })])).toEqual([true, true, false]);
    expect(await reused([a, step('b', 'times', { k: '3' }), c])).toEqual([true, false, false]);
    expect(await valuesOf([a, step('b', 'times', { k: '3' }), c])).toEqual([34, 37, 40, 43]);
    expect(await reused([step('a', 'add', { k: '0' }), step('b', 'times', { k: '3' }), c])).toEqual([
      false,
      false,
      false,
    ]);
  });

  test('a pass has its own before and after', async () => {
    const { passes, values } = await run([a, b, c], { input, focus: 'b' });
    const { value: before } = await engine.read(passes[1].input.ref);
    expect([...before.picture.data]).toEqual([11, 12, 13, 14]);
    expect(await values(passes[1].result)).toEqual([22, 24, 26, 28]);
  });

  test('looking at a pass does not run it again', async () => {
    await run([a, b, c], { input });
    const { passes } = await run([a, b, c], { input, focus: 'b' });
    expect(passes.map((pass) => pass.reused ?? false)).toEqual([true, true, false]);
  });

  test("a detector's second launch does not reach the next pass", async () => {
    const { values } = await check([step('a', 'odd_only'), c], { input });
    expect(await values()).toEqual([2, 1, 4, 1]);
  });

  test('a finding names its step, in a run and under Check', async () => {
    const short = { ...b, launch: { global: '2, 1' } };
    for (const job of [run, check]) {
      const { findings } = await job([a, short, c], { input });
      expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([{ pass: 'b' }]);
    }
  });
});

describe('previous(…) across pages', () => {
  const PROJECTION = [step('top', 'larger', { last: 'previous(dst)' })];
  const path = write('stack.raw', Uint8Array.of(5, 1, 2, 7, 6, 3));
  const raw = { width: 2, height: 1, channels: 1, type: 'u8' };

  test('a projection is the same however one comes to the page', async () => {
    const at = (index) => valuesOf(PROJECTION, { input: { kind: 'file', path, raw, page: index } });
    const expected = [
      [5, 1],
      [5, 7],
      [6, 7],
    ];
    for (const index of [2, 0, 1, 2, 2, 1, 1, 0]) expect(await at(index), `page ${index}`).toEqual(expected[index]);
  });
});
