import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MAX_PRINTED_LENGTH } from '../../main/engine/printed.ts';
import { readImage } from '../../main/images/index.ts';
import { picture, scratchFolder, startEngine } from './engine.js';

const { engine, run } = startEngine();
const { folder } = scratchFolder();
const input = picture(4, 2);

const SOURCE = `kernel void invert(global const uchar *src, global uchar *dst, int width) {
    int i = get_global_id(1) * width + get_global_id(0);
    dst[i] = 255 - src[i];
  }
  kernel void split(global const uchar *src, global uchar *low, global short *high, global uint *hist) {
    int i = get_global_id(0);
    low[i] = src[i] & 1;
    high[i] = -src[i];
    atomic_inc(&hist[src[i] % 3]);
  }
  kernel void double_up(global uchar *pixels) { pixels[get_global_id(0)] *= 2; }
  kernel void first(global const uchar *src, global uchar *dst) { if (get_global_id(0) == 0) dst[0] = src[1]; }
  kernel void ramp(global float *dst, int width) { dst[get_global_id(1) * width + get_global_id(0)] = get_global_id(0); }
  kernel void chatter(int lines) { for (int i = 0; i < lines; i++) printf("line %d\\n", i); }`;

test('a kernel with a plain signature runs with nothing bound', async () => {
  const report = await run(SOURCE, { kernel: 'invert', input });
  expect(report.findings).toEqual([]);
  expect(await report.values()).toEqual([255, 254, 253, 252, 251, 250, 249, 248]);
  expect(report.timing.kernelMs.median).toBeGreaterThan(0);
});

test('a source of several kernels needs one named, and lists them', async () => {
  for (const kernel of [undefined, 'missing']) {
    const { findings } = await run(SOURCE, { kernel, input });
    expect(findings).toMatchObject([{ code: 'kernel-not-chosen', message: expect.stringContaining('invert, split') }]);
  }
  expect((await run(SOURCE, { input, preview: true })).passes[0].kernel).toBe('invert');
  expect((await run('// nothing yet', { input })).findings).toMatchObject([{ message: 'The source has no kernel.' }]);
});

describe('outputs', () => {
  test('each have their own type and shape, and are filled afresh for every run', async () => {
    for (let round = 0; round < 2; round++) {
      const report = await run(SOURCE, { kernel: 'split', input, bindings: { hist: 'output(3)' } });
      expect(report.result).toBe('low');
      expect(await report.values('low')).toEqual([0, 1, 0, 1, 0, 1, 0, 1]);
      expect(await report.read('high')).toMatchObject({ width: 4, height: 2, type: 'i16' });
      expect(await report.values('high')).toEqual([0, -1, -2, -3, -4, -5, -6, -7]);
      expect(await report.read('hist')).toMatchObject({ rows: 3 });
      expect(await report.values('hist')).toEqual([3, 3, 2]);
    }
  });

  test('changed in place start from the picture every time', async () => {
    for (let round = 0; round < 2; round++)
      expect(await (await run(SOURCE, { kernel: 'double_up', input })).values()).toEqual([0, 2, 4, 6, 8, 10, 12, 14]);
  });

  test('may share the memory of another parameter', async () => {
    const report = await run(SOURCE, { kernel: 'first', input, bindings: { dst: 'same(src)' } });
    expect(await report.values()).toEqual([1, 1, 2, 3, 4, 5, 6, 7]);
  });

  test.each([
    ['output(3, fill=255)', [1, 255, 255]],
    ['output(width / 2, 1, fill=9)', [1, 9]],
    ['output(2, 1, rgb, fill=[7, 8, 9])', [1, 8, 9, 7, 8, 9]],
    ['output(129, fill=3)', [1, ...Array(128).fill(3)]],
  ])('bound to %s keep their fill where the kernel writes nothing', async (dst, values) => {
    expect(await (await run(SOURCE, { kernel: 'first', input, bindings: { dst } })).values()).toEqual(values);
  });

  test.each([
    'output(0)',
    'output(1.5)',
    'output(1, fill=256)',
    'output(1 << 20, 1 << 20)',
    'output(70000, 70000)',
    'output(1, full=2)',
  ])('bound to %s are refused', async (dst) => {
    const { findings } = await run(SOURCE, { kernel: 'first', input, bindings: { dst } });
    expect(findings).toMatchObject([{ severity: 'error', argument: 'dst' }]);
  });

  test('give the size to a kernel that reads no picture', async () => {
    const report = await run(SOURCE, { kernel: 'ramp', bindings: { dst: 'output(3, 2)' } });
    expect(await report.values()).toEqual([0, 1, 2, 0, 1, 2]);
    expect((await run(SOURCE, { kernel: 'ramp' })).codes).toEqual(['input-missing']);
  });
});

describe('printf', () => {
  const chatter = (lines) => run(SOURCE, { kernel: 'chatter', bindings: { lines: String(lines) } });

  test('belongs to the run that printed it', async () => {
    const reports = await Promise.all([chatter(2), chatter(0), chatter(1)]);
    expect(reports.map(({ printed }) => printed)).toEqual(['line 0\nline 1\n', '', 'line 0\n']);
  });

  test('of a million lines is cut off at a whole line, and says so', async () => {
    const { printed, ok } = await chatter(1_000_000);
    expect(ok).toBe(true);
    expect(printed.length).toBeLessThan(MAX_PRINTED_LENGTH + 100);
    expect(printed).toMatch(/^line 0\n[^]*\nline \d+\n… cut off at \d+ characters, with \d+ lines left out\.\n$/);
    expect((await chatter(1)).printed).toBe('line 0\n');
  });
});

test('a result that is being saved keeps its pixels while later runs reuse memory', async () => {
  const input = engine.holdPixels(picture(512, 512));
  const flat = (k) =>
    run('kernel void flat(global const uchar *src, global uchar *dst, uchar k) { dst[get_global_id(0)] = k; }', {
      input,
      bindings: { k: `${k}` },
    });
  const path = join(folder, 'kept.png');
  const saving = engine.save((await flat(1)).outputs[0].ref, path);
  for (let k = 2; k < 8; k++) expect(new Set(await (await flat(k)).values())).toEqual(new Set([k]));
  await saving;
  expect(new Set((await readImage(path)).data)).toEqual(new Set([1]));
});

test("the window's large result outlasts a broken source, and gives way to the next good one", async () => {
  const source = 'kernel void mark(global uchar *dst, global uchar *copy, uchar v) { dst[0] = copy[0] = v; }';
  const options = (v) => ({
    bindings: { dst: 'output(12000, 12000)', copy: 'output(1)', v },
    launch: { global: '1' },
    preview: true,
  });
  const first = await run(source, options('3'));
  expect((await run(`${source} }`, options('4'))).ok).toBe(false);
  expect(await first.values('copy')).toEqual([3]);
  expect(await (await run(source, options('5'))).values('copy')).toEqual([5]);
  await expect(first.values('copy')).rejects.toThrow('no longer held');
});
