import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { batchRunner, folderMaker, stack } from './folders.js';

const batch = batchRunner();
const makeFolder = folderMaker();
const codes = ({ findings, failures }) =>
  [...findings, ...failures.flatMap((each) => each.findings)]
    .map(({ code }) => code)
    .filter((code) => /way|withdrawn/.test(code));
const OUTPUTS = ['out/{name}.npy', 'sums=out/all.csv'];
const table = (sums, folder = 'in') =>
  `file,sums\n${Object.entries(sums)
    .map(([name, sum]) => `${folder}/${name}.png,4\n${folder}/${name}.png,${sum}\n`)
    .join('')}`;

test('a batch resumes from another working folder, after a move, and for some of its inputs', async () => {
  const files = await makeFolder({ 'one/in/a.png': 1, 'one/in/b.png': 2, 'one/in/c.png': 3 });
  await batch({ folder: files.at('one') }, OUTPUTS);
  cpSync(files.at('one'), files.at('two'), { recursive: true });
  const outputs = ['two/out/{name}.npy', 'sums=two/out/all.csv'];
  expect(await batch(files, outputs, { inputs: ['two/in'], resume: true })).toMatchObject({ done: 0, skipped: 3 });
  expect(files.text('two/out/all.csv')).toBe(table({ a: 4, b: 8, c: 12 }, 'two/in'));

  rmSync(files.at('two/in/a.png'));
  await files.put('two/in/c.png', 5);
  const some = await batch(files, outputs, { inputs: ['two/in/c.png'], resume: true });
  expect(files.text('two/out/all.csv')).toBe(table({ b: 8, c: 20 }, 'two/in'));
  expect(some.findings[0]).toMatchObject({ code: 'outputs-withdrawn', message: expect.stringContaining('in/a.png') });
  expect(files.text('two/out/.kernelscope/all.csv.outdated')).toContain('a.png');
});

test('a changed header, bound file or earlier page is noticed', async () => {
  const source = `#include "step.h"
    // @arg before = previous(dst)
    // @arg more = file("more.png")
    kernel void total(global const uchar *src, global const uchar *before, global const uchar *more, global uchar *dst) {
      dst[get_global_id(0)] = src[get_global_id(0)] + before[get_global_id(0)] + more[0] + STEP;
    }`;
  const files = await makeFolder({ 'in/a.tif': stack(1, 1, 2, 2), 'more.png': 0, 'step.h': '#define STEP 0\n' });
  const options = { source, file: files.at('k.cl'), page: 'all', resume: true };
  const resumed = async () => [
    (await batch(files, ['{name}{page}.npy'], options)).done,
    (await files.values('a1.npy'))[0],
  ];
  expect([await resumed(), await resumed()]).toEqual([
    [2, 3],
    [0, 3],
  ]);
  rmSync(files.at('a1.npy'));
  expect(await resumed()).toEqual([2, 3]);
  await files.put('more.png', 10);
  expect(await resumed()).toEqual([2, 23]);
  await files.put('step.h', '#define STEP 1\n');
  expect(await resumed()).toEqual([2, 25]);
});

test('a retouched output or an edited table needs overwrite, and a failure takes its old output away', async () => {
  const files = await makeFolder({ 'in/a.png': 1, 'in/b.png': 2 });
  await batch(files, OUTPUTS);
  await files.put('out/a.npy', 40);
  await files.put('out/all.csv', table({ a: 4 }));
  for (const resume of [false, true]) {
    const { findings } = await batch(files, OUTPUTS, { resume });
    expect(findings).toMatchObject([{ message: expect.stringMatching(/all\.csv, .*a\.npy are in the way/) }]);
  }
  expect([await files.values('out/a.npy'), files.text('out/all.csv')]).toEqual([[40, 40, 40, 40], table({ a: 4 })]);
  expect(await batch(files, OUTPUTS, { resume: true, overwrite: true })).toMatchObject({ done: 1, skipped: 1 });
  expect(files.text('out/all.csv')).toBe(table({ a: 4, b: 8 }));

  await files.put('in/b.png', 'damaged');
  expect(codes(await batch(files, OUTPUTS, { resume: true }))).toContain('outputs-withdrawn');
  expect([files.list('out'), files.text('out/all.csv')]).toEqual([['a.npy', 'all.csv'], table({ a: 4 })]);
  expect(await files.values('out/.kernelscope/b.npy.outdated')).toEqual([3, 3, 3, 3]);
  expect(JSON.parse(files.text('out/.kernelscope/b.npy.json')).failure).toContain('b.png');
});

test('shards that run at once fill one table, and tables of their own never share a row', async () => {
  const files = await makeFolder({ 'in/b.png': 2, 'in/c.png': 3, 'in/d.png': 4 });
  const outputs = [...OUTPUTS, 'sums=out/part{shard}.csv'];
  const both = () =>
    Promise.all([1, 2].map((index) => batch(files, outputs, { shard: { index, count: 2 }, resume: true })));
  expect(await both()).toMatchObject([{ ok: true }, { ok: true }]);
  expect(files.text('out/all.csv')).toBe(table({ b: 8, c: 12, d: 16 }));
  await files.put('in/a.png', 1);
  expect(await both()).toMatchObject([{ ok: true }, { ok: true }]);
  expect(['all', 'part1', 'part2'].map((name) => files.text(`out/${name}.csv`))).toEqual(
    [
      { a: 4, b: 8, c: 12, d: 16 },
      { a: 4, c: 12 },
      { b: 8, d: 16 },
    ].map((sums) => table(sums)),
  );
});

test('two batches that run at once in one folder never mix their rows', async () => {
  const files = await makeFolder({ 'in/a.png': 1, 'in/b.png': 2, 'more/c.png': 3 });
  const tables = { in: table({ a: 4, b: 8 }), more: table({ c: 12 }, 'more') };
  const apart = Object.keys(tables).map((from) => batch(files, [`sums=${from}.csv`], { inputs: [from], resume: true }));
  expect(await Promise.all(apart)).toMatchObject([{ ok: true }, { ok: true }]);
  expect([files.text('in.csv'), files.text('more.csv')]).toEqual(Object.values(tables));
  await Promise.all(Object.keys(tables).map((from) => batch(files, ['sums=all.csv'], { inputs: [from] })));
  expect(Object.values(tables)).toContain(files.text('all.csv'));
});

test('resuming takes over outputs that have no record only where it makes the very same', async () => {
  const journal = '{"version":1,"file":"in/z.png","time":1,"columns":["sums"],"rows":["4","9"]}\n';
  const files = await makeFolder({ 'in/a.png': 1, 'in/b.png': 2, 'out/.all.csv.journal': journal });
  const forget = () => rmSync(files.at('out/.kernelscope'), { recursive: true });
  await batch(files, OUTPUTS);
  forget();
  expect(codes(await batch(files, OUTPUTS))).toEqual(['output-in-the-way']);
  await files.put('in/c.png', 3);
  expect(await batch(files, OUTPUTS, { resume: true })).toMatchObject({ ok: true, done: 3 });
  expect(await batch(files, OUTPUTS, { resume: true })).toMatchObject({ ok: true, skipped: 3 });

  forget();
  await files.put('in/b.png', 9);
  expect(codes(await batch(files, OUTPUTS, { resume: true }))).toEqual(['output-in-the-way', 'output-in-the-way']);
  expect(await files.values('out/b.npy')).toEqual([3, 3, 3, 3]);
  expect([files.text('out/all.csv'), files.text('out/.all.csv.journal')]).toEqual([
    table({ a: 4, b: 8, c: 12 }),
    journal,
  ]);
});

test.each(['written', 'replaces'])('an entry of version 1 vouches for the file that it names as %s', async (field) => {
  const files = await makeFolder({ 'in/a.png': 1, 'out/a.npy': 40 });
  const sha256 = createHash('sha256')
    .update(readFileSync(files.at('out/a.npy')))
    .digest('hex');
  const entry = {
    ...{ version: 1, input: '../in/a.png', page: 0, pages: 1, settings: '00', device: 'another' },
    reads: [{ path: '../in/a.png', sha256: '00', stamp: '1 2 3 4' }],
    ...(field === 'written' ? { written: { sha256 } } : { written: { sha256: '00' }, replaces: sha256 }),
  };
  await files.put('out/.kernelscope/a.npy.json', JSON.stringify(entry));
  expect(await batch(files, ['out/{name}.npy'], { resume: true })).toMatchObject({ ok: true, done: 1 });
  expect(await files.values('out/a.npy')).toEqual([2, 2, 2, 2]);
});
