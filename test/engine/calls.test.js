// The package's own entry point, as built.
import { execFileSync } from 'node:child_process';
import { linkSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Engine, Failure, readImage, writeImage } from '../../dist/index.js';
import { rescaledDicom } from '../images/samples.js';
import { picture, scratchFolder } from './engine.js';

const { folder, write } = scratchFolder();
const engine = new Engine();
afterAll(() => engine.dispose());

const SOURCE = `
kernel void add(global const uchar *src, global uchar *dst, int k, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  dst[i] = src[i] + k;
}
kernel void look_up(global const uchar *src, global uchar *dst, constant uchar *table, global int *last) {
  size_t i = get_global_id(0);
  dst[i] = table[src[i]];
  if (i == 0) last[0] = table[3];
}
kernel void stray(global uchar *dst, long far) { dst[far] = 1; }`;
const input = picture(2, 2);
const device = 'pocl';
const add = (k) => ({ device, kernel: 'add', args: { k } });
const codesOf = (call) =>
  call.then(
    () => [],
    (thrown) => (thrown instanceof Failure ? thrown.findings.map(({ code }) => code) : thrown),
  );

test('a source and a picture give a picture and say how they were bound', async () => {
  const result = await engine.run(SOURCE, input, add(5));
  expect(result.picture()).toEqual({ ...input, data: Uint8Array.of(5, 6, 7, 8) });
  expect(result.arguments.map(({ binding, inferred }) => [binding, inferred])).toEqual([
    ['input', true],
    ['output', true],
    ['5', false],
    ['width', true],
  ]);
});

test('files go in and out', async () => {
  await writeImage(join(folder, 'in.npy'), input);
  const result = await engine.run(write('add.cl', SOURCE), join(folder, 'in.npy'), add(1));
  await result.save(join(folder, 'out.npy'));
  expect([...(await readImage(join(folder, 'out.npy'))).data]).toEqual([1, 2, 3, 4]);
});

test('typed arrays are bindings, and a 1-D output is a table', async () => {
  const args = { table: Uint8Array.of(9, 8, 7, 6), last: 'output(1)' };
  const result = await engine.run(SOURCE, input, { device, kernel: 'look_up', args, global: [4], local: 2 });
  expect([...result.picture().data]).toEqual([9, 8, 7, 6]);
  expect([...result.table('last').columns[0].data]).toEqual([6]);
  expect(() => result.picture('last')).toThrow('last is a table');
  expect(() => result.table('first')).toThrow('Name one of dst, last');
});

test('Infinity and NaN are bindings, alone, in a list and as a definition', async () => {
  const source = `kernel void k(global float *out, float a, float b, constant float *list) {
    out[0] = a; out[1] = b; out[2] = list[1]; out[3] = LIMIT;
  }`;
  const args = { out: 'output(4)', a: Infinity, b: NaN, list: Float32Array.of(0, -Infinity) };
  const result = await engine.run(source, undefined, { device, args, defines: { LIMIT: Infinity }, global: 1 });
  expect([...result.table().columns[0].data]).toEqual([Infinity, NaN, -Infinity, Infinity]);
});

test('a picture is measured by its pixel size and rescale, as its file is', async () => {
  const path = write('ct.dcm', rescaledDicom([1000, 1000], 2, -1024));
  const measured = async (from) => {
    const { columns } = (await engine.run('measure-objects', from, { device })).table();
    return Object.fromEntries(columns.map(({ name, data }) => [name, data[0]]));
  };
  const scan = await readImage(path);
  expect(await measured(path)).toMatchObject({ mean_intensity: 976 });
  expect(await measured(scan)).toEqual(await measured(path));
  expect(await measured((await engine.run('median', path, { device })).picture())).toEqual(await measured(path));
  scan.spacing = { x: 0.5, y: 0.5, unit: 'mm' };
  expect(await measured(scan)).toMatchObject({ area_mm2: 0.5 });
  scan.spacing.x = 2;
  expect(await measured(scan)).toMatchObject({ area_mm2: 2 });
});

test('steps make a pipeline, whose earlier outputs come on request', async () => {
  const steps = ['a', 'b'].map((name) => ({ name, source: SOURCE, kernel: 'add', args: { k: 1 } }));
  expect((await engine.run(steps, input, { device })).outputs).toEqual(['b.dst']);
  const result = await engine.run(steps, input, { device, args: { 'b.k': 10 }, keep: ['a.dst'] });
  expect([...result.picture('a.dst').data]).toEqual([1, 2, 3, 4]);
  expect([...result.picture().data]).toEqual([11, 12, 13, 14]);
});

test('calls that overlap each get their own result', async () => {
  const results = await Promise.all([1, 2, 3, 4, 5].map((k) => engine.run(SOURCE, input, add(k))));
  expect(results.map((result) => result.picture().data[0])).toEqual([1, 2, 3, 4, 5]);
});

test('a mistake or a crash rejects one call', async () => {
  expect(await codesOf(engine.run(SOURCE, input, { device, kernel: 'add' }))).toEqual(['argument-unbound']);
  expect(await codesOf(engine.run(SOURCE, { ...input, width: 3 }, add(1)))).toEqual(['usage']);
  expect(await codesOf(engine.run(SOURCE, input, { ...add(1), timeoutSeconds: -1 }))).toEqual(['usage']);
  const stray = { device, kernel: 'stray', args: { far: 2n ** 46n } };
  expect(await codesOf(engine.run(SOURCE, input, stray))).toEqual(['kernel-crashed']);
  expect((await engine.run(SOURCE, input, add(2))).picture().data[0]).toBe(2);
});

test('a wrong option is named before anything runs', async () => {
  const expectation = { picture: input, border: 0.5 };
  await expect(engine.run(SOURCE, input, { ...add(1), expect: expectation })).rejects.toThrow('expect.border: ');
  await expect(engine.exportHostCode(SOURCE, input, { to: 'c' })).rejects.toThrow('folder: ');
});

test.each(['profile', 'tune'])("%s's report does not replace the project", async (call) => {
  const steps = [{ name: 'a', library: 'threshold' }];
  const project = write('own.kernelscope.json', JSON.stringify({ version: 1, steps }));
  await expect(engine[call](project, input, { report: project })).rejects.toThrow('would overwrite the project');
});

test('a call takes its picture, options, steps and folder as they are at the call', async () => {
  const frame = { ...input, data: Buffer.alloc(4) };
  const step = { source: SOURCE, kernel: 'add', args: {} };
  const options = { device, expect: { picture: { ...input, data: new Uint8Array(4) } } };
  const calls = [1, 2, 3].map((value) => {
    frame.data.fill(value);
    step.args.k = 10 * value;
    options.expect.picture.data.fill(11 * value);
    return Promise.all([engine.run([step], frame, options), writeImage(join(folder, `frame${value}.npy`), frame)]);
  });
  expect((await Promise.all(calls)).map(([result]) => result.picture().data[0])).toEqual([11, 22, 33]);

  const home = process.cwd();
  process.chdir(folder);
  write('near.cl', SOURCE);
  const near = engine.run('near.cl', 'frame1.npy', { ...add(1), expect: { picture: 'frame2.npy' } });
  process.chdir(home);
  expect((await near).picture().data[0]).toBe(2);
});

test('a result is not saved over anything that its call read, by any path or link', async () => {
  const [picture, table, reference] = ['read.npy', 'table.npy', 'reference.npy'].map((name) => join(folder, name));
  for (const path of [picture, table, reference]) await writeImage(path, input);
  const header = write('header.csv', '// Nothing.');
  symlinkSync(folder, join(folder, 'link'));
  linkSync(picture, join(folder, 'twin.npy'));
  const args = { table: `file(${JSON.stringify(table)})`, last: 'output(1)' };
  const options = { device, kernel: 'look_up', args, expect: { picture: reference } };
  const result = await engine.run(write('reads.cl', `#include "header.csv"\n${SOURCE}`), picture, options);
  for (const path of [picture, table, reference, header, join(folder, 'link/read.npy'), join(folder, 'twin.npy')])
    await expect(result.save(path), path).rejects.toThrow('would overwrite');
  expect(readFileSync(header, 'utf8')).toBe('// Nothing.');
});

test.each([
  ['run', { arg: {} }, 'There is no option arg. Did you mean args?'],
  ['run', { timeout: 1 }, 'Did you mean timeoutSeconds?'],
  [
    'run',
    { expect: { picture: input, tolerence: 1 } },
    'expect: There is no option tolerence. Did you mean tolerance?',
  ],
  ['run', { region: { x: 0, y: 0, width: 1, heigth: 1 } }, 'Did you mean height?'],
  ['run', { args: { k: undefined } }, 'args.k: It must be text'],
  ['run', { page: 2 }, 'the input is no file'],
  ['run', { keep: ['dts'] }, 'no output named dts'],
  ['args', { keep: [] }, 'There is no option keep.'],
  ['profile', { sweep: [{ width: 1, height: 1, hieght: 1 }] }, 'Did you mean height?'],
  ['profile', { maxSlowdown: 5 }, 'needs a baseline'],
  ['tune', { localsizes: [] }, 'Did you mean localSizes?'],
])('%s drops no option without a word: %j', async (call, options, cause) => {
  await expect(engine[call](SOURCE, input, { ...add(1), ...options })).rejects.toThrow(cause);
});

test("a step's options and those for files are checked too", async () => {
  await expect(engine.run([{ library: 'median', arsg: {} }], input)).rejects.toThrow('Did you mean args?');
  await expect(engine.run({ library: 'median', source: SOURCE }, input)).rejects.toThrow('one of source, file');
  await expect(readImage('a.tif', { pgae: 1 })).rejects.toThrow('Did you mean page?');
  await expect(writeImage('a.jpg', input, { qualty: 1 })).rejects.toThrow('Did you mean quality?');
});

test('check gives its findings, and compares with a reference', async () => {
  const { ok, findings } = await engine.check(SOURCE, input, { ...add(1), expect: { picture: input } });
  expect(ok).toBe(false);
  expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([{ count: 4 }]);
});

test('a probe is one more output', async () => {
  const source = 'kernel void k(global uchar *dst) {\n int i = get_global_id(0); dst[i] = 9; }';
  const result = await engine.run(source, input, { probe: { line: 2, expression: 'i' } });
  expect([...result.picture('probe').data]).toEqual([0, 1, 2, 3]);
});

test('a profile serves as the baseline of the next, and is written as a report', async () => {
  const report = join(folder, 'profile.json');
  const first = await engine.profile(SOURCE, input, { ...add(1), seconds: 0.05, report });
  expect(first.profile.bytes).toBe(8);
  expect(JSON.parse(readFileSync(report, 'utf8')).timing).toEqual(first.timing);
  const second = await engine.profile(SOURCE, input, { ...add(2), seconds: 0.05, baseline: first });
  expect(second.profile.comparison).toMatchObject({ outputChanged: true });
  await expect(engine.profile(SOURCE, input, { ...add(1), baseline: report, report })).rejects.toThrow('the baseline');
  expect(await codesOf(engine.profile(SOURCE, input, { ...add(1), seconds: -1 }))).toEqual(['usage']);
});

test('tune tries what it is given, and gives what its report holds', async () => {
  const report = join(folder, 'tuning.json');
  const options = { ...add(1), local: [1, 1], localSizes: [[2, 1]], timeoutSeconds: 60, report };
  const { tuning, timing, profile } = await engine.tune(SOURCE, input, options);
  expect(JSON.parse(readFileSync(report, 'utf8'))).toMatchObject({ timing, profile: { digest: profile.digest } });
  expect(tuning.trials.map(({ configuration, status }) => [configuration.local_width, status])).toEqual([
    ['1', 'ok'],
    ['2', 'ok'],
  ]);
});

test('an engine that is disposed of says so', async () => {
  const gone = new Engine();
  await gone.dispose();
  await expect(gone.run(SOURCE, input, add(1))).rejects.toThrow('disposed');
});

test('a program ends by itself after its last call', () => {
  const program = `
    import { run } from 'kernelscope';
    const input = { width: 1, height: 1, channels: 1, type: 'u8', data: Uint8Array.of(40) };
    for (const k of [1, 2]) console.log((await run(process.argv[1], input, { device: 'pocl', kernel: 'add', args: { k } })).picture().data.join());`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', program, SOURCE], { timeout: 100_000 });
  expect(String(printed)).toBe('41\n42\n');
});

const large = (seed) => picture(2048, 1024, { valueAt: (x, y) => (x + y + seed) % 200 });
const isShifted = ({ data }, from, k) => data.every((value, i) => value === from.data[i] + k);

test('a large result stays as it was through later calls, a crash and the end of its engine', async () => {
  const own = new Engine();
  const from = large(0);
  const kept = [];
  // Enough for the collector to free the pages of those that are dropped, which the host then uses again.
  for (let k = 0; k < 150; k++) {
    const result = (await own.run(SOURCE, from, add(k % 50))).picture();
    if (k % 25 === 7) kept.push([result, k % 50]);
    else if (k % 25 === 8) expect(isShifted(result, from, k % 50)).toBe(true);
  }
  kept[0][0].data.fill(3);
  await codesOf(own.run(SOURCE, from, { device, kernel: 'stray', args: { far: 2n ** 46n } }));
  expect(isShifted((await own.run(SOURCE, from, add(1))).picture(), from, 1)).toBe(true);
  await own.dispose();
  expect(new Set(kept.shift()[0].data)).toEqual(new Set([3]));
  expect(kept.every(([result, k]) => isShifted(result, from, k))).toBe(true);
});

test('readImage gives the first page of a stack, unless it is asked for the whole or a part', async () => {
  const path = join(folder, 'stack.tif');
  await writeImage(path, {
    width: 2,
    height: 1,
    depth: 3,
    channels: 1,
    type: 'u8',
    data: Uint8Array.of(1, 2, 3, 4, 5, 6),
  });
  const read = async (options) => [...(await readImage(path, options)).data];
  expect(await Promise.all([undefined, { page: 1 }, { slice: 2 }, { whole: true }].map(read))).toEqual([
    [1, 2],
    [3, 4],
    [5, 6],
    [1, 2, 3, 4, 5, 6],
  ]);
});

test('a result that is disposed of is emptied, and the others stay', async () => {
  const from = large(0);
  const kept = (await engine.run(SOURCE, from, add(9))).picture();
  for (let k = 0; k < 4; k++) {
    const result = await engine.run(SOURCE, from, add(k));
    const shifted = result.picture();
    expect(isShifted(shifted, from, k)).toBe(true);
    result.dispose();
    expect([shifted.data.length, result.outputs]).toEqual([0, []]);
  }
  expect(isShifted(kept, from, 9)).toBe(true);
});

test('an array or a file that changes between calls is read again', async () => {
  const from = large(0);
  const path = join(folder, 'changing.npy');
  for (const seed of [1, 1, 2, 3]) {
    from.data.set(large(seed).data);
    await writeImage(path, from);
    for (const each of [from, path])
      expect(isShifted((await engine.run(SOURCE, each, add(2))).picture(), from, 2)).toBe(true);
  }
});

test('a private array of many megabytes runs, and one past the stack is refused', async () => {
  const source = (length) => `
    kernel void deep(global const uchar *src, global uchar *dst, int stride) {
      int own[${length}];
      for (int i = 0; i < ${length}; i += 1024) own[i] = i / 1024;
      dst[get_global_id(0)] = own[src[get_global_id(0)] * stride];
    }`;
  const options = { device, args: { stride: 1024 }, local: 4 };
  expect([...(await engine.run(source(2e6), input, options)).picture().data]).toEqual([0, 1, 2, 3]);
  expect(await codesOf(engine.run(source(1e8), input, options))).toContain('private-memory-too-large');
});

test.each([
  ['no step', [], 'target'],
  ['a name that no binding could say', [{ library: 'threshold', name: 'a.b' }], 'target.0.name'],
  ['a source past the limit', `{${' '.repeat(8 << 20)}`, 'target.0.source'],
])('a target with %s is refused', async (_, target, place) => {
  await expect(engine.run(target)).rejects.toMatchObject({
    findings: [{ code: 'usage', message: expect.stringContaining(`${place}: `) }],
  });
});
