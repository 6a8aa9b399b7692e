import { expect, test } from 'vitest';
import { findOutput } from '../../common/run/report.ts';
import { writeImage } from '../../main/images/index.ts';
import { picture, scratchFolder, startEngine } from '../engine/engine.js';

const { run, plan } = startEngine();
const { folder, write } = scratchFolder();

const KERNEL = 'kernel void k(global const float *src, global float *dst, float level) { *dst = *src + level; }';
const source = (...lines) => [...lines.map((line) => `// ${line}`), '// @global 1', KERNEL].join('\n');
const rowOf = (report, name) => report.passes.at(-1).arguments.find((row) => row.name === name);
const input = picture(3, 2);

test.each([
  ['u8', 255, 1, 0],
  ['i16', 32767, 2, 0],
  ['f32', 1, 4, 1],
])('settings and sliders follow a picture of %s', async (type, white, bytes, floating) => {
  const lines = ['@arg level = white [0..white]', '@let bytes = sample_bytes', '@let floating = is_float'];
  const report = await plan(source(...lines, '@param GPU = is_gpu'), { input: picture(3, 2, { type }) });
  const values = ['level', 'bytes', 'floating', 'GPU'].map((name) => Number(rowOf(report, name).resolved));
  expect(values).toEqual([white, bytes, floating, 0]);
  expect(rowOf(report, 'level').control.range).toEqual({ min: 0, max: white });
});

test('floating values that were made from bytes keep their white', async () => {
  const step = { source: source('@arg level = white') };
  expect(rowOf(await plan([step, step], { input }), 'level').resolved).toBe('255');
});

test("a name of the source's own hides a word", async () => {
  const report = await plan(source('@let white = 7', '@arg level = white'), { input });
  expect(rowOf(report, 'level').resolved).toBe('7');
});

test('a range follows other settings, and one that is empty makes no slider', async () => {
  const text = source('@arg level = 0', '@let most = 4', '@let x = 1 [-most..most / 2]', '@let y = 0 [0..height - 2]');
  const report = await plan(text, { input, bindings: { most: '6' } });
  expect(rowOf(report, 'x').control).toMatchObject({ range: { min: -6, max: 3 }, integer: true });
  expect(rowOf(report, 'y').control.range).toBeUndefined();
  const misspelt = await plan(source('@arg level = 0 [0..wite]'), { input });
  expect(misspelt.findings).toMatchObject([{ code: 'binding-unknown-name', line: 1 }]);
});

test('a broken requirement is refused before it can break the build', async () => {
  const lines = ['@let radius = 1', '@param SIDE = radius', '@require radius > 0 "it must be above 0"'];
  const text = `${source(...lines, '@arg level = 0')}\ntypedef int Row[SIDE];`;
  const { findings } = await run(text, { input, bindings: { radius: '-2' } });
  expect(findings).toMatchObject([
    { code: 'requirement-not-met', message: 'radius is -2, but it must be above 0.', argument: 'radius', line: 3 },
  ]);
});

test('a requirement can use parameters, sizes and the launch', async () => {
  const text = source('@arg level = 2', '@local 1', '@require 1 / level > 0.25 && local_width < width(dst)');
  expect((await plan(text, { input })).codes).toEqual([]);
  expect((await plan(text, { input, bindings: { level: '4' } })).findings).toMatchObject([
    { code: 'requirement-not-met', argument: 'level' },
  ]);
  expect((await plan(text, { input: picture(1, 1) })).findings[0].message).toContain('width(dst) is 1');
  expect((await plan(source('@require "why"'), { input })).codes).toEqual(['directive-syntax']);
});

test('a definition can follow the size of a list or a file', async () => {
  await writeImage(`${folder}/mask.npy`, picture(5, 4));
  const text = source('@arg level = 0', '@param SIZE = 10 * width(src) + height(src)');
  const sizeOf = async (src) => rowOf(await plan(text, { input, folder, bindings: { src } }), 'SIZE').resolved;
  expect(await sizeOf('[[1, 2, 3], [4, 5, 6]]')).toBe('32');
  expect(await sizeOf('file("mask.npy")')).toBe('54');
});

test("a header's lines count only where it shares them, and later lines override them", async () => {
  const lines = '// @arg level = 1\n// @param A = 2\n// @param B = 3\n';
  const planWith = (name, header) =>
    plan(`// @arg level = 9\n#include "${write(name, header)}"\n${source('@param B = 4')}`, { input });
  const valuesOf = (report) => ['level', 'A', 'B'].map((name) => rowOf(report, name)?.resolved);
  expect(valuesOf(await planWith('shared.h', `// @shared\n${lines}`))).toEqual(['1', '2', '4']);
  expect(valuesOf(await planWith('foreign.h', lines))).toEqual(['9', undefined, '4']);
});

test('a header can give its passes again and again, with the text of macros in its lines', async () => {
  const header = write(
    'stage.h',
    '// @shared\n// @pass ${STAGE}${NONE}_sum k\n// @arg level = ${LEVEL}\n#undef STAGE\n',
  );
  const stage = (name) => `#define STAGE ${name}\n#include "${header}"\n`;
  const report = await plan(`// @global 1\n#define LEVEL 1.5 * (1 + 1)\n${stage('a')}${stage('b')}${KERNEL}`, {
    input,
  });
  expect(report.passes.map(({ name }) => name)).toEqual(['a_sum', 'b_sum']);
  expect(rowOf(report, 'level')).toMatchObject({ binding: '1.5 * (1 + 1)', resolved: '3' });
});

test('a pass that is left out hands on each output of the one before, and a name may leave out the pass', async () => {
  const text = `// @global 1
    // @pass first two
    // @arg a = output(1)
    // @arg b = output(1)
    // @pass middle two
    // @when 0
    // @pass last k
    // @arg src = middle.b
    // @arg dst = output(1)
    // @arg level = 1
    kernel void two(global float *a, global float *b) { *a = 10; *b = 20; }
    ${KERNEL}`;
  const report = await run(text, { input });
  expect([await report.values(), findOutput(report, 'b').name]).toEqual([[21], 'first.b']);
});

test('a line for a parameter that an #if leaves out is no misspelling', async () => {
  const text = (name) =>
    `${source('@arg level = 0', `@arg ${name} = 1`)}\n#if 0\nkernel void other(int extra) {}\n#endif`;
  expect((await plan(text('extra'), { input })).codes).toEqual([]);
  expect((await plan(text('extar'), { input })).codes).toEqual(['argument-unknown']);
});

test('a local size gives way to the device only where it says so', async () => {
  const planWith = (local) => plan(source('@arg level = 0', `@local ${local}`, '@round local'), { input });
  expect((await planWith('up to 8')).passes[0].launch.local.value).toEqual([8]);
  expect((await planWith('up to 65536')).passes[0].launch.local.value).toEqual([4096]);
  expect((await planWith('65536')).codes).toContain('local-size-too-large');
});
