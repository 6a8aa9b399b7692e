import { existsSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shardOf } from '../../main/engine/batch/inputs.js';
import { readImage } from '../../main/images/index.js';
import { picture } from '../engine/engine.js';
import { batchRunner, folderMaker, stack } from './folders.js';

const batch = batchRunner();
const makeFolder = folderMaker();
const PATIENT = { timeout: 60_000 };

const messages = ({ failures }) => failures.map(({ findings: [{ code, message }] }) => `${code}: ${message}`).sort();

test('a folder of mixed pictures gives a file for each and one table, and failures leave the rest alone', async () => {
  const files = await makeFolder({
    'in/a10.png': picture(3, 1, { type: 'u16', valueAt: (x) => 1000 * x }),
    'in/a9.TIF': 9,
    'in/b.png': 66,
    'in/c.png': '\x89PNG',
    'in/d, "µ".npy': 4,
    'in/e.png': 5,
    'in/notes.txt': 'no picture',
    'in/._e.png': 'from a Mac',
    '=f.png': 6,
  });
  const seen = [];
  const observer = { onProgress: (progress) => seen.push(progress) };
  const outputs = ['new/folder/{name}.tif', 'sums=all.csv'];
  const report = await batch(files, outputs, { inputs: ['in', '=f.png', './in/e.png', 'gone.png'], observer });

  expect(report).toMatchObject({ ok: false, total: 8, done: 5, failed: 3 });
  expect(messages(report)).toEqual([
    expect.stringMatching(/^file-unreadable: Cannot read gone.png/),
    expect.stringMatching(/^kernel-crashed: in.b.png: /),
    expect.stringMatching(/^picture-\w+: Cannot read in.c.png/),
  ]);
  expect(files.list('new/folder')).toEqual(['=f.tif', 'a10.tif', 'a9.tif', 'd, "µ".tif', 'e.tif']);
  expect(await files.values('new/folder/a10.tif')).toEqual([1, 1001, 2001]);
  expect(await files.values('new/folder/e.tif')).toEqual([6, 6, 6, 6]);
  const rows = (sums) => Object.entries(sums).flatMap(([file, values]) => values.map((value) => `${file},${value}\n`));
  const sums = { 'in/a9.TIF': [4, 36], 'in/a10.png': [3, 3000], '"in/d, ""µ"".npy"': [4, 16], 'in/e.png': [4, 20] };
  expect(files.text('all.csv')).toBe(['file,sums\n', ...rows({ ...sums, "'=f.png": [4, 24] })].join(''));
  expect(seen.some(({ secondsLeft }) => secondsLeft > 0)).toBe(true);

  // A mended input and a changed one are run, and the table keeps the rows of the others.
  await files.put('in/b.png', 7);
  await files.put('in/e.png', 8);
  rmSync(files.at('in/c.png'));
  await files.put('all.csv', `\ufeff${files.text('all.csv').replaceAll('\n', '\r\n')}`);
  const again = await batch(files, outputs, { inputs: ['in', '=f.png'], resume: true });
  expect(again).toMatchObject({ ok: true, done: 2, skipped: 4 });
  const all = { ...sums, 'in/b.png': [4, 28], 'in/e.png': [4, 32], "'=f.png": [4, 24] };
  expect(
    files
      .text('all.csv')
      .split(/(?<=\n)/)
      .sort(),
  ).toEqual(['file,sums\n', ...rows(all)].sort());
  expect(files.list()).toEqual(['=f.png', 'all.csv', 'in', 'new']);
});

const MASKED = `kernel void masked(global const uchar *src, global const uchar *mask, global uchar *dst) {
  dst[get_global_id(0)] = src[get_global_id(0)] * mask[get_global_id(0)];
}`;
const paired = { source: MASKED, bindings: { mask: 'file("{name}_mask.tif")' } };

test('each input gets its paired file, which is no input itself', async () => {
  const files = await makeFolder({
    ...{ 'in/a.png': 2, 'in/a_mask.tif': 3, 'in/b.png': 4, 'b_mask.tif': 5, 'in/c.png': 6 },
    ...{ 'in/s.tif': stack(1, 2, 3, 4), 'in/s_mask.tif': stack(1, 0, 0, 2) },
  });
  const report = await batch(files, ['out/{name}{page}.png'], { ...paired, page: 'all' });
  expect(report.findings[0].message).toMatch(/in.a_mask.tif, in.s_mask.tif\.$/);
  expect(messages(report)).toEqual([expect.stringMatching(/in.c.png: .*in.c_mask.tif/)]);
  const firstTwo = async (name) => (await files.values(`out/${name}`)).slice(0, 2);
  expect(await Promise.all(files.list('out').map(firstTwo))).toEqual([
    [6, 6],
    [20, 20],
    [1, 0],
    [0, 8],
  ]);
});

test.each(['{name}_mask.tif', 'in/s_mask.tif'])('the stack %s gives each page its own, or is refused', async (path) => {
  const files = await makeFolder({ 'in/s.tif': stack(1, 2, 3, 4, 5, 6), 'in/s_mask.tif': stack(1, 0, 0, 2, 3, 3) });
  const options = { source: MASKED, bindings: { mask: `file("${path}")` }, inputs: ['in/s.tif'], page: 'all' };
  await batch(files, ['out/{page}.png'], options);
  expect((await Promise.all(['out/0.png', 'out/1.png', 'out/2.png'].map(files.values))).join(' ')).toBe(
    '1,0 0,8 15,18',
  );
  for (const mask of [stack(1, 0, 0, 2), stack(1, 1, 1, 1, 1, 1, 1, 1)]) {
    await files.put('in/s_mask.tif', mask);
    const report = await batch(files, ['out/{page}.png'], options);
    expect(messages(report)).toEqual(Array(3).fill(expect.stringMatching(/^page-missing: .* pages, and the input/)));
    expect(files.list('out')).toEqual([]);
  }
});

test('a single picture is not paired with a stack', async () => {
  const files = await makeFolder({ 'in/s.tif': stack(1, 2), 'in/s_mask.tif': stack(1, 0, 0, 2) });
  expect(messages(await batch(files, ['out/{name}.png'], paired))).toEqual([expect.stringContaining('has 2 slices')]);
});

test('previous(…) makes a projection of each stack', async () => {
  const source = `// @arg before = previous(dst)
    kernel void brightest(global const uchar *src, global const uchar *before, global uchar *dst) {
      dst[get_global_id(0)] = max(src[get_global_id(0)], before[get_global_id(0)]);
    }`;
  const files = await makeFolder({ 'in/a.tif': stack(9, 1, 2, 7, 3, 3), 'in/b.tif': stack(1, 0, 0, 2) });
  const outputs = ['{name}.png', '{name}-{page}.npy'];
  expect(await batch(files, outputs, { source, page: 'all' })).toMatchObject({ ok: true, total: 5, done: 5 });
  expect(await Promise.all(['a.png', 'b.png', 'a-0.npy'].map(files.values))).toEqual([
    [9, 7],
    [1, 2],
    [9, 1],
  ]);

  rmSync(files.at('a.png'));
  expect(await batch(files, outputs, { source, page: 'all', resume: true })).toMatchObject({ done: 3, skipped: 2 });
  expect(await files.values('a.png')).toEqual([9, 7]);
});

test('the pages of a stack become a stack, unless one of them fails', async () => {
  const files = await makeFolder({ 'in/a.tif': stack(1, 2, 3, 4, 5, 6), 'in/b.tif': stack(1, 2, 66, 0, 3, 4) });
  const report = await batch(files, ['out/{name}.tif', 'sums=all.csv'], { page: 'all' });
  expect(report).toMatchObject({ done: 5, failures: [{ page: 1 }] });
  expect(files.list('out')).toEqual(['a.tif']);
  for (const page of [0, 1, 2]) {
    const data = Uint16Array.of(2 * page + 2, 2 * page + 3);
    expect(await readImage(files.at('out/a.tif'), { page })).toMatchObject({ pages: 3, data });
  }
  expect(files.text('all.csv')).toMatch(/^file,page,sums\nin.a.tif,0,2\n.*\nin.b.tif,2,7\n$/s);
});

describe('refused with nothing written', () => {
  test.each([
    [['in/{name}.png'], {}, 'would overwrite the input in/a.png'],
    [['link/{name}.{ext}'], {}, 'would overwrite the input'],
    [['{dir}/{name}.{ext}'], { resume: true }, 'would overwrite the input'],
    [['in/{name}_1.tif'], {}, 'would overwrite the input in/a_1.tif'],
    [['in/{name}_1.tif'], { shard: { index: 1, count: 9 } }, 'would overwrite the input in/a_1.tif'],
    [['in/{name}_{page}.tif'], { page: 'all' }, 'would overwrite the input in/a_1.tif'],
    [['in/{name}_mask.tif'], paired, 'a file that is read with in/a.png'],
    [['one.png'], {}, 'would both be written to'],
    [['out/{name}.png'], { inputs: ['in', 'other'] }, 'in/a.png and other/a.png'],
    [['out/{name}.png', 'out/{name}.png'], {}, 'Two outputs'],
    [['out/{nmae}.png'], {}, '{nmae}'],
    [['out/'], {}, 'out/{name}.png'],
    [['out/{name}.xyz'], {}, '.xyz'],
    [['out/{name}.png'], { inputs: ['in/*.bmp'] }, 'No file matches'],
    [['out/{name}.png'], { inputs: ['.'] }, 'has no pictures'],
    [['out/{name}.png'], { shard: { index: 3, count: 2 } }, 'no shard 3'],
    [['sums=theirs.csv'], { resume: true }, 'theirs.csv is in the way'],
    [['other/{name}.png'], {}, 'a.png is in the way'],
    [['in/{name}.png'], { overwrite: true }, 'would overwrite the input'],
    [['all.csv'], {}, 'only tables can be gathered'],
    [['out/{name}.png'], { source: 'kernel void k(global int *dst) { dst[0] = nothing; }' }, 'nothing'],
    [['out/{name}.png'], { inputs: ['in/a_1.tif'], page: 'all' }, 'All 2 pages'],
  ])('%j %#', async (outputs, options, cause) => {
    const files = await makeFolder({
      'in/a.png': 1,
      'in/a_1.tif': stack(1, 2, 3, 4),
      'other/a.png': 1,
      'theirs.csv': 'a;b\n',
    });
    symlinkSync(files.at('in'), files.at('link'));
    const { ok, findings, failures } = await batch(files, outputs, options);
    expect([ok, failures]).toEqual([false, []]);
    expect(findings.map(({ message, fix }) => `${message} ${fix}`)).toEqual([expect.stringContaining(cause)]);
    expect([files.list(), files.list('in')]).toEqual([
      ['in', 'link', 'other', 'theirs.csv'],
      ['a.png', 'a_1.tif'],
    ]);
  });
});

test('resuming never replaces a file that was among the inputs', async () => {
  const files = await makeFolder({ 'in/a.png': 1, 'in/a_out.png': 50 });
  utimesSync(files.at('in/a_out.png'), 1, 1);
  expect(await batch(files, ['in/{name}_out.png'], { resume: true, overwrite: true })).toMatchObject({ failed: 1 });
  expect(statSync(files.at('in/a_out.png')).mtimeMs).toBe(1000);
});

test('shards take each input once, in nearly equal parts', () => {
  const names = fc.uniqueArray(fc.stringMatching(/^\w+$/), { maxLength: 40 });
  const property = fc.property(names, fc.integer({ min: 1, max: 9 }), fc.boolean(), (paths, count, watch) => {
    const inputs = paths.map((path) => ({ path }));
    const parts = Array.from({ length: count }, (_, i) => shardOf(inputs, { shard: { index: i + 1, count }, watch }));
    expect(parts.flatMap((part) => part.map(({ path }) => path)).sort()).toEqual(paths.toSorted());
    if (!watch) for (const { length } of parts) expect(Math.abs(length - paths.length / count)).toBeLessThan(1);
  });
  fc.assert(property, { seed: 1 });
});

test('cancelling ends a kernel that hangs, and keeps the table for later', async () => {
  const files = await makeFolder({ 'in/a.png': 1, 'in/b.png': 99, 'in/c.png': 3 });
  const cancel = new AbortController();
  const observer = { signal: cancel.signal, onProgress: ({ done }) => done && cancel.abort() };
  const report = await batch(files, ['sums=all.csv'], { observer });
  expect(report).toMatchObject({ ok: false, cancelled: true, done: 1, failed: 0 });
  expect(existsSync(files.at('all.csv'))).toBe(false);

  await files.put('in/b.png', 2);
  expect(await batch(files, ['sums=all.csv'], { resume: true })).toMatchObject({ ok: true, done: 2, skipped: 1 });
  expect(files.text('all.csv').match(/\d+$/gm).join()).toBe('4,4,4,8,4,12');
});

test('a watch waits for whole files and their pairs, and passes over its own outputs', async () => {
  const files = await makeFolder({ 'in/a.png': 2, 'in/a_mask.tif': 3, 'in/b.png': 4, 'in/never.png': 1 });
  const end = new AbortController();
  let latest = {};
  const observer = { signal: end.signal, onProgress: (progress) => (latest = progress) };
  const watching = batch(files, ['in/{name}_out.png'], { ...paired, watch: true, observer });
  await expect.poll(() => latest, PATIENT).toMatchObject({ done: 1 });

  await files.put('in/b_mask.tif', 'II*\0');
  await expect.poll(() => latest, PATIENT).toMatchObject({ failed: 1 });
  await files.put('in/b_mask.tif', 5);
  await expect.poll(() => latest, PATIENT).toMatchObject({ done: 2 });
  end.abort();
  const report = await watching;
  expect(report).toMatchObject({ ok: true, total: 2, done: 2, failed: 0 });
  expect(report.findings.find(({ code }) => code === 'input-unfinished').message).toMatch(/run in.never.png\.$/);
  expect(await files.values('in/b_out.png')).toEqual([20, 20, 20, 20]);
});

test('a watch never replaces an input that arrives under the name of an output', async () => {
  const files = await makeFolder({ 'in/a.png': 2 });
  const end = new AbortController();
  let latest = {};
  const observer = { signal: end.signal, onProgress: (progress) => (latest = progress) };
  const watching = batch(files, ['in/{name}_2.png'], { watch: true, overwrite: true, observer });
  await expect.poll(() => latest, PATIENT).toMatchObject({ done: 1 });
  await files.put('in/a_2.png', 50);
  await files.put('in/a.png', 7);
  await expect.poll(() => latest, PATIENT).toMatchObject({ done: 2, failed: 1 });
  end.abort();
  await watching;
  expect(await Promise.all(['in/a_2.png', 'in/a_2_2.png'].map(files.values))).toEqual([
    [50, 50, 50, 50],
    [51, 51, 51, 51],
  ]);
});
