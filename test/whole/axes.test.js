// Whole files through the library, the command line and the window's calls.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { Engine } from '../../dist/index.js';
import { runWhole } from '../../main/engine/whole-run.ts';
import { readImage } from '../../main/images/index.ts';
import { answerOf } from '../cli/command.js';
import { startEngine } from '../engine/engine.js';
import { hyperstack, pictureFolder, place } from './pictures.js';

const { folder, write, at, put } = pictureFolder();
const library = new Engine();
afterAll(() => library.dispose());
const { engine, requestOf } = startEngine();

const SIZES = { x: 4, y: 3, z: 3, c: 2, t: 4 };
const input = await put('in.ome.tif', hyperstack(SIZES, place));
const valuesOf = (sizes, valueAt) => [...hyperstack(sizes, valueAt).data];
const run = (target, options, file = input) =>
  library.run(target, file, { device: 'pocl', timeoutSeconds: 60, ...options });
const command = (line) => answerOf([...line.split(' '), '--device', 'pocl', '--timeout', '60'], { cwd: folder });
const columnsOf = ({ columns }) => Object.fromEntries(columns.map(({ name, data }) => [name, [...data]]));

const kernel = (body, lines = '') => `${lines}
kernel void k(global const ushort *src, global const ushort *other, global ushort *dst) {
  size_t i = get_global_id(0);
  ${body}
}`;
const SUM = kernel('dst[i] = src[i] + other[i];');
const RUNNING = kernel('dst[i] = src[i] % 1000 + other[i];', '// @arg other = previous(dst)');
const args = { other: 'input' };
write('sum.cl', SUM);

test('a saved result keeps the axes, the stains and the spacing', async () => {
  const { status, outputs } = await command('run sum.cl -i in.ome.tif --arg other=input -o out.ome.tif');
  const whole = { depth: 3, times: 4, stains: ['stain 0', 'stain 1'], spacing: { x: 0.5, y: 0.5, z: 2 } };
  expect({ status, outputs }).toMatchObject({ status: 0, outputs: [whole] });
  const saved = await readImage(at('out.ome.tif'));
  expect(saved).toMatchObject(whole);
  expect([...saved.data]).toEqual(valuesOf(SIZES, (each) => 2 * place(each)));
});

test('a format that holds one plane is refused before any launch', async () => {
  const { status, codes, timing } = await command('run sum.cl -i in.ome.tif --arg other=input --time 0 -o out.png');
  expect([status, codes, timing, existsSync(at('out.png'))]).toEqual([2, ['format-unwritable'], undefined, false]);
});

test('picks and a region leave the other axes whole, and a bound file follows them', async () => {
  const other = `file("${await put(
    'other.tif',
    hyperstack({ ...SIZES, c: 1 }, ({ x, z, t }) => x + z + t),
  )}")`;
  const region = { x: 1, y: 1, width: 2, height: 2 };
  const { data } = (await run(SUM, { args: { other }, slice: 2, region })).picture();
  const want = ({ x, y, c, t }) => place({ x: x + 1, y: y + 1, z: 2, c, t }) + x + 1 + 2 + t;
  expect([...data]).toEqual(valuesOf({ ...SIZES, x: 2, y: 2, z: 1 }, want));
  const short = `file("${await put('short.tif', hyperstack({ ...SIZES, t: 2 }, place))}")`;
  await expect(run(SUM, { args: { other: short } })).rejects.toThrow('has 2 time points');
});

test('another stain can be read, and a kernel that names all that it reads runs once', async () => {
  const sum = (each) => place({ ...each, c: 0 }) + place({ ...each, c: 1 });
  const other = 'original(channel(1))';
  for (const options of [{ channel: 0, args: { other } }, { args: { src: 'input(channel(0))', other } }])
    expect([...(await run(SUM, options)).picture().data]).toEqual(valuesOf({ ...SIZES, c: 1 }, sum));
});

test('the word all gives every stain, of the input or of a file, as if they were colours', async () => {
  const source = `// @arg src = input(all)
// @arg dst = output(grey)
// @global width * height
kernel void weigh(global const ushort *src, global int *dst) {
  dst[get_global_id(0)] = src[2 * get_global_id(0)] % 1000 + src[2 * get_global_id(0) + 1];
}`;
  const weighed = valuesOf({ ...SIZES, c: 1 }, (each) => (place({ ...each, c: 0 }) % 1000) + place({ ...each, c: 1 }));
  const src = `file("${await put('stains.tif', hyperstack(SIZES, place))}", all)`;
  for (const options of [{}, { channel: 1 }, { args: { src } }])
    expect([...(await run(source, options)).picture().data]).toEqual(weighed);
});

test('previous goes along time for each slice and stain, and @reduces keeps the last', async () => {
  const upTo = (each) => (each.t + 1) * (place(each) % 1000);
  expect([...(await run(RUNNING)).picture().data]).toEqual(valuesOf(SIZES, upTo));
  const overTime = (await run(`// @reduces time\n${RUNNING}`)).picture();
  expect([...overTime.data]).toEqual(valuesOf({ ...SIZES, t: 1 }, (each) => upTo({ ...each, t: 3 })));
  const overStains = (await run(`// @reduces channel\n${RUNNING}`)).picture();
  expect([...overStains.data]).toEqual(valuesOf({ ...SIZES, c: 1 }, ({ x, y }) => 100 + 2 * (10 * y + x)));
});

test('a position gives the unit of the whole run that holds it, however one came to it', async () => {
  for (const time of [2, 3, 1, 1]) {
    const position = { time, channel: 1, slice: 2 };
    const report = await engine.run({ ...requestOf(RUNNING, { input }), at: position });
    expect(report.unit).toEqual(position);
    const { picture } = (await engine.read(report.outputs[0].ref)).value;
    expect([...picture.data]).toEqual(valuesOf({ x: 4, y: 3 }, ({ x, y }) => (time + 1) * (100 + 10 * y + x)));
  }
});

const FIRST = `// @arg first = output(1)
kernel void k(global const ushort *src, global int *first) { if (get_global_id(0) == 0) *first = src[0]; }`;

test('tables become one, whether the slices run together or apart', async () => {
  const table = columnsOf((await run(FIRST)).table());
  expect(Object.keys(table)).toEqual(['time', 'channel', 'slice', 'first']);
  expect(table.first).toEqual(
    table.time.map((t, row) => place({ x: 0, y: 0, t, c: table.channel[row], z: table.slice[row] })),
  );
  expect(new Set(table.first).size).toBe(24);
  const carrying = FIRST.replace('*first)', '*first, global const int *last)');
  expect(columnsOf((await run(carrying, { args: { last: 'previous(first)' } })).table())).toEqual(table);
});

test('a finding is given once with its place, and an empty unit is none', async () => {
  const source = `kernel void k(global const ushort *src, global float *dst) {
    dst[get_global_id(0)] = src[0] < 10000 ? 0 : src[0] < 30000 ? src[get_global_id(0)] * 2 : NAN; }`;
  const { findings } = await run(source, { slice: 0 });
  expect(findings).toMatchObject([
    { code: 'output-all-nan', message: expect.stringMatching(/^In time 3, channel 0, and likewise in 1 more: /) },
  ]);
});

test('a reference is compared in every unit', async () => {
  const picture = await put(
    'want.tif',
    hyperstack(SIZES, (each) => 2 * place(each) + Number(each.t === 2 && each.c)),
  );
  await expect(run(SUM, { args, expect: { picture } })).rejects.toThrow(/^In time 2, channel 1: 36 of 36 pixels/);
  expect((await run(SUM, { args, expect: { picture, tolerance: 1 } })).findings).toMatchObject([
    { code: 'expectation-met' },
  ]);
});

test('a crash names its unit, and leaves the earlier file and no draft', async () => {
  write('crash.cl', kernel('dst[i + (src[0] == 20100 ? (size_t)src[0] << 32 : 0)] = other[i];'));
  write('kept/out.tif', 'earlier');
  const { status, findings } = await command('run crash.cl -i in.ome.tif --arg other=input -o kept/out.tif');
  expect([status, findings[0].message]).toEqual([1, expect.stringMatching(/^In time 2, channel 1: /)]);
  expect([readdirSync(at('kept')), readFileSync(at('kept/out.tif'), 'utf8')]).toEqual([['out.tif'], 'earlier']);
});

test('Check takes every unit, and Profile says which it took', async () => {
  const stray = kernel('dst[i] = other[i + (src[0] == 30100)];');
  const options = { device: 'pocl', timeoutSeconds: 60, args, slice: 0 };
  const { findings } = await library.check(stray, input, options);
  expect(findings.find(({ code }) => code === 'buffer-read-out-of-bounds').message).toMatch(/^In time 3, channel 1: /);
  const profiled = await library.profile(SUM, input, { ...options, time: 1, seconds: 0.05 });
  expect(profiled.findings.find(({ code }) => code === 'unit-taken').message).toContain('channel 0 alone');
});

test('the window runs all of a file beside its work, with progress, and can cancel', async () => {
  const told = [];
  const observer = { signal: new AbortController().signal, spared: [], onProgress: ({ done }) => told.push(done) };
  const request = { ...requestOf(FIRST, { input }), at: { time: 1 } };
  const { tables, written } = await runWhole(engine, request, [{ path: at('all.csv') }], observer);
  expect([tables.first.rows, written.length, told]).toEqual([24, 1, [0, 1, 2, 3, 4, 5, 6, 7]]);

  const cancel = new AbortController();
  const waits = kernel('while (((volatile global const ushort *)src)[0] == 10000); dst[i] = other[i];');
  const ended = await runWhole(
    engine,
    requestOf(waits, { input, bindings: args }),
    [{ path: at('cancelled/out.tif') }],
    {
      ...observer,
      signal: cancel.signal,
      onProgress: ({ done }) => done === 2 && cancel.abort(),
    },
  );
  expect([ended.findings[0].code, readdirSync(at('cancelled'))]).toEqual(['run-stopped', []]);
});

test('a batch runs whole files, and resumes only with the same picks', async () => {
  for (const name of ['a', 'b']) await put(`many/${name}.tif`, hyperstack(SIZES, place));
  const batch = (options) =>
    library.batch(SUM, at('many'), {
      device: 'pocl',
      timeoutSeconds: 60,
      args,
      resume: true,
      outputs: at('made/{name}.ome.tif'),
      ...options,
    });
  expect(await batch()).toMatchObject({ ok: true, done: 2 });
  const made = await readImage(at('made/b.ome.tif'));
  expect([made.stains, ...made.data]).toEqual([['stain 0', 'stain 1'], ...valuesOf(SIZES, (each) => 2 * place(each))]);
  expect(await batch()).toMatchObject({ ok: true, skipped: 2 });
  expect(await batch({ channel: 1 })).toMatchObject({ ok: true, done: 2 });
  expect((await readImage(at('made/a.ome.tif'))).channels).toBe(1);
  await expect(batch({ outputs: at('made/all.tif') })).rejects.toThrow('would both be written');
});

test('a loaded project is a function that has read its files, and keeps its picks', async () => {
  const steps = [{ name: 'a', file: 'loaded.cl', bindings: args }];
  write('loaded.cl', SUM);
  const project = write('p.kernelscope.json', JSON.stringify({ version: 2, input: { channel: 1, time: 0 }, steps }));
  const twice = await library.load(project, { device: 'pocl', timeoutSeconds: 60 });
  write('loaded.cl', 'gone');
  const want = (t) => valuesOf({ ...SIZES, c: 1, t: 1 }, (each) => 2 * place({ ...each, c: 1, t }));
  expect([...(await twice(input)).picture().data]).toEqual(want(0));
  expect([...(await twice(hyperstack(SIZES, place), { time: 2 })).picture().data]).toEqual(want(2));
});

test('a project of version 1 takes the first page of any input, unless another is named or picked', async () => {
  const steps = [{ name: 'a', file: 'sum.cl', bindings: args }];
  const project = write('old.kernelscope.json', JSON.stringify({ version: 1, input: { file: 'in.ome.tif' }, steps }));
  const firstOf = async (file, options) => {
    const { data } = (await library.run(project, file, { device: 'pocl', timeoutSeconds: 60, ...options })).picture();
    return [data.length, data[0]];
  };
  expect([await firstOf(), await firstOf(input), await firstOf(input, { page: 3 })]).toEqual([
    [12, 0],
    [12, 0],
    [12, 2200],
  ]);
  expect(await firstOf(undefined, { time: 1 })).toEqual([72, 20_000]);
});

test('a project of version 1 still takes the last axis of a 3-D array for channels', async () => {
  const array = await put('array.npy', hyperstack({ x: 6, y: 3, z: 2 }, place));
  const steps = [{ name: 'a', library: 'statistics' }];
  const rowsOf = async (version) => {
    const project = write(`${version}.kernelscope.json`, JSON.stringify({ version, steps }));
    return columnsOf((await run(project, {}, array)).table()).count;
  };
  expect(await rowsOf(1)).toEqual(Array(6).fill(6));
  expect((await rowsOf(2)).reduce((a, b) => a + b)).toBe(36);
});
