// What references.py cannot say of objects and drift: stains, second tables and refusals. The simulator builds in no time.
import { Engine } from 'kernelscope';
import { afterAll, expect, test, vi } from 'vitest';
import { findOclgrind } from '../../main/engine/oclgrind.ts';
import { picture } from '../engine/engine.js';
import { hyperstack, pictureFolder } from '../whole/pictures.js';

vi.stubEnv('OCL_ICD_VENDORS', findOclgrind()).stubEnv('OCL_ICD_FILENAMES', findOclgrind());
const engine = new Engine();
afterAll(() => engine.dispose().finally(() => vi.unstubAllEnvs()));
const { put } = pictureFolder();

const run = (entry, input, args, more) =>
  engine.run(entry, input, { device: 'oclgrind', timeoutSeconds: 120, args, ...more });
const columnsOf = ({ columns }) => Object.fromEntries(columns.map(({ name, data }) => [name, [...data]]));
const drawn = (rows, more) =>
  picture(rows[0].length, rows.length, { type: 'i32', valueAt: (x, y) => +rows[y][x], ...more });

test.each([
  ['stain', 5, hyperstack({ x: 4, y: 1, c: 5 }, ({ x, c }) => x * (c + 1))],
  ['colour', 3, picture(4, 1, { channels: 3, valueAt: (x, y, c) => x * (c + 1) })],
])('measure-objects gives each %s its columns', async (name, channels, intensity) => {
  const args = { objects: 'LABELS', intensity: `file("${await put(`${name}.tif`, intensity)}", all)` };
  const columns = columnsOf((await run('measure-objects', drawn(['2255']), args)).table());
  expect(Object.keys(columns).filter((each) => each.includes('intensity'))).toHaveLength(5 * channels);
  const ofFirst = { mean: [0.5, 2.5], min: [0, 2], max: [1, 3], sum: [1, 5], std: [0.5, 0.5] };
  for (let c = 0; c < channels; c++) {
    for (const [measure, values] of Object.entries(ofFirst))
      expect(columns[`${measure}_intensity[${c}]`]).toEqual(values.map((value) => value * (c + 1)));
  }
});

test('measure-objects makes colour grey unless all of it is asked for', async () => {
  const input = picture(1, 1, { channels: 3, valueAt: (x, y, c) => (c === 1 ? 100 : 0) });
  expect(columnsOf((await run('measure-objects', input)).table()).mean_intensity).toEqual([expect.closeTo(58.7, 4)]);
});

test('measure-objects knows labels in a volume whose slices meet only at their edges', async () => {
  const valueAt = (x, y, channel, z) => (y !== z % 2 ? 0 : x < 3 ? 4 : 7);
  const zigzag = picture(6, 2, { depth: 20, valueAt });
  expect(columnsOf((await run('measure-objects', zigzag)).table()).label).toEqual([4, 7]);
});

const rowsOf = async (input, args) => columnsOf((await run('measure-objects', input, args)).table());
// Each tooth is an upper left corner.
const comb = (label) => [`${label}0`.repeat(20), `${label}`.repeat(40), `${label}`.repeat(40)];

test.each([
  ['ragged labels of 16 bits', drawn([...comb(3), ...comb(5)], { type: 'u16' }), [3, 5]],
  ['labels in many pieces', drawn(['3300'.repeat(20), '5500'.repeat(20)]), [3, 5]],
  ['labels of a few pixels', drawn(['2244', '6789']), [2, 4, 6, 7, 8, 9]],
  ['lone pixels', drawn(['90400'], { type: 'u16' }), [4, 9]],
  ['a column of labels', drawn([...'3335550'], { type: 'u16' }), [3, 5]],
  ['one label in two pieces', drawn(['77077']), [7]],
  ['labels with -1 between them', drawn([[7, 7, -1, 9, 9]]), [7, 9]],
  ['a mask of 32 bits', drawn(['11011']), [1, 2]],
  ['spots of the same brightness', drawn(['90409'], { type: 'u16' }), [1, 2, 3]],
  [
    'a masked picture with level stretches',
    drawn(['3335550'.repeat(17)], { type: 'u16' }),
    Array.from({ length: 17 }, (_, i) => i + 1),
  ],
])('measure-objects finds the objects of %s', async (_, input, labels) => {
  expect((await rowsOf(input)).label).toEqual(labels);
});

test.each([
  ['i32', 1],
  ['u16', 65535],
  ['f32', 1],
  ['f32', 0.5],
])('filter-labels takes %s whose only value is %s for a mask', async (type, value) => {
  const kept = await run('filter-labels', drawn([[value, 0, value, value]], { type }), { min_area: 2 });
  expect([...kept.picture().data]).toEqual([0, 0, 2, 2]);
});

test('labels far apart keep their numbers', async () => {
  const far = 2 ** 24 + 1;
  const input = drawn([[far, far, far, 70_000, 70_000, 0, 5]]);
  expect(await rowsOf(input)).toMatchObject({ label: [5, 70_000, far], area: [1, 2, 3] });
  const pixelsOf = async (entry, args) => [...(await run(entry, input, args)).picture().data];
  expect(await pixelsOf('filter-labels', { min_area: 2 })).toEqual([far, far, far, 70_000, 70_000, 0, 0]);
  expect(await pixelsOf('paint-measurement')).toEqual([3, 3, 3, 2, 2, 0, 1]);
  expect(await pixelsOf('relabel')).toEqual([3, 3, 3, 2, 2, 0, 1]);
  const pairs = (await run('find-neighbours', input, {}, { keep: ['pairs'] })).table('pairs');
  expect(columnsOf(pairs)).toMatchObject({ label: [70_000, far], neighbour: [far, 70_000] });
});

test('each slice of a stack may be a mask, have labels far apart, or be empty', async () => {
  const input = picture(3, 1, {
    depth: 3,
    type: 'i32',
    valueAt: (x, y, channel, z) => (x % 2 ? 0 : [1, 70_000, 0][z]),
  });
  const table = (await run('find-neighbours', input, {}, { planes: true })).table();
  expect(columnsOf(table)).toMatchObject({ slice: [0, 0, 1], label: [1, 2, 70_000] });
});

test.each(['measure-objects', 'relabel', 'expand-labels', 'outline-labels'])(
  '%s refuses a label that is too great',
  async (entry) => {
    const input = drawn([[2 ** 31, 2 ** 31, 2 ** 31 + 1, 2 ** 31 + 1]], { type: 'u32' });
    await expect(run(entry, input)).rejects.toThrow(/2,?147,?483,?647/);
  },
);

test('find-maxima counts a ragged plateau once', async () => {
  const input = drawn(['9090000900', '9990900009', '0000000000', '0000000000', '0900000080'], { type: 'u8' });
  const { x, y } = columnsOf((await run('find-maxima', input, { radius: 2, level: 1 })).table());
  expect({ x, y }).toEqual({ x: [0, 7, 1, 8], y: [0, 0, 4, 4] });
});

test("watershed's tolerance follows the values, however few bits they use", async () => {
  const input = drawn([[1000, 1900, 1100, 1150, 1120, 2000]], { type: 'u16' });
  expect([...(await run('watershed', input)).picture().data]).toEqual([1, 1, 2, 2, 2, 2]);
});

test.each([1e-25, 1e25])('find-shift takes values of about %s', async (scale) => {
  const spot = (at) => picture(16, 1, { type: 'f32', valueAt: (x) => scale * Math.exp(-((x - at) ** 2) / 2) });
  const reference = `file("${await put(`${scale}.tif`, spot(7))}")`;
  expect(columnsOf((await run('find-shift', spot(8), { reference })).table()).shift_x).toEqual([1]);
});

test('deconvolve refuses a psf that is no picture of a point', async () => {
  const input = picture(2, 2);
  await expect(run('deconvolve', input, { psf: [0, 0, 0] })).rejects.toThrow('above 0');
  await expect(run('deconvolve', input, { psf: '[1, INFINITY, 1]' })).rejects.toThrow('infinite');
  const psf = `file("${await put('psf.tif', picture(3, 3, { depth: 3 }))}")`;
  await expect(run('deconvolve', input, { psf })).rejects.toThrow('needs a volume');
});

test('find-neighbours lists the pairs in order, by the spacing', async () => {
  const input = drawn(['9410007', '3333000', '0000500'], { spacing: { x: 0.5, y: 1, unit: 'um' } });
  const result = await run(
    'find-neighbours',
    input,
    { connectivity: 4, distance: 2, physical: 1 },
    { keep: ['pairs'] },
  );
  expect(columnsOf(result.table())).toMatchObject({ label: [1, 3, 4, 5, 7, 9], neighbours: [4, 5, 3, 1, 2, 3] });
  const { label, neighbour, distance } = columnsOf(result.table('pairs'));
  const ofThree = (column) => column.filter((_, row) => label[row] === 3);
  expect(ofThree(neighbour)).toEqual([1, 4, 5, 7, 9]);
  expect(ofThree(distance)).toEqual([1, 1, Math.hypot(0.5, 1), Math.hypot(1.5, 1), 1].map((d) => expect.closeTo(d, 5)));
});

test('relabel tells what became of each label', async () => {
  const result = await run('relabel', drawn(['8030']), {}, { keep: ['numbers.table'] });
  expect(columnsOf(result.table('numbers.table'))).toEqual({ label: [1, 2], old_label: [3, 8] });
});

test('a measurement that the objects do not have is refused', async () => {
  const input = drawn(['11'], { spacing: { x: 1, y: 2, unit: 'um' } });
  await expect(run('filter-labels', input, { measurement: 'perimeter', low: 1 })).rejects.toThrow('not square');
  await expect(run('filter-labels', input, { measurement: 'volume', low: 1 })).rejects.toThrow('volume');
  const kept = await run('filter-labels', input, { min_area: 0, measurement: 'area_um2', low: 4, high: 4 });
  expect([...kept.picture().data]).toEqual([1, 1]);
});

test('correct-drift moves all stains as the first one moves, and refuses what it cannot align', async () => {
  const spot = ({ x, y, c, t }) => (c ? 10 * x : Math.round(1000 * Math.exp(-((x - 7 - t) ** 2 + y) / 2)));
  const input = await put('series.ome.tif', hyperstack({ x: 16, y: 1, c: 2, t: 2 }, spot));
  const result = await run('correct-drift', input, {}, { keep: ['drift.table'] });
  expect(columnsOf(result.table('drift.table'))).toMatchObject({ time: [0, 0, 1, 1], shift_x: [0, 0, 1, 1] });
  const steady = ({ x, y, c, t }) => spot({ x: Math.min(x + t, 15), y, c, t });
  expect(result.picture().data).toEqual(hyperstack({ x: 16, y: 1, c: 2, t: 2 }, steady).data);
  const reference = `file("${await put('still.tif', picture(16, 1))}")`;
  await expect(run('correct-drift', input, { against: 'PREVIOUS', reference })).rejects.toThrow('against=FIRST');
  await expect(run('correct-drift', picture(2, 2, { depth: 2 }))).rejects.toThrow('--planes');
});

test.each([
  ['PREVIOUS', 'flat', 2, [0, 2, 2, 6]],
  ['PREVIOUS', 'noise', 2, [0, 2, 2, 6]],
  ['FIRST', 'noise', 0, [0, 0, 2, 4]],
])('correct-drift against %s passes over a hot pixel, and %s at time %d', async (against, blank, time, shifts) => {
  let seed = 1;
  const noise = () => (blank === 'noise' ? (seed = (seed * 48271) % 2147483647) % 8 : 0);
  const spot = (x, y) => 900 * Math.exp(-(x * x + y * y) / 6);
  const scene = (x, y) => Math.round(spot(x - 10, y - 11) + spot(x - 16, y - 20));
  const valueAt = ({ x, y, t }) => 100 + noise() + (t === time ? 0 : x === 9 && y === 27 ? 65000 : scene(x - 2 * t, y));
  const input = await put(`${against}-${blank}-${time}.ome.tif`, hyperstack({ x: 32, y: 32, t: 4 }, valueAt));
  const table = (await run('correct-drift', input, { against }, { keep: ['drift.table'] })).table('drift.table');
  expect(columnsOf(table)).toMatchObject({ shift_x: shifts, shift_y: [0, 0, 0, 0] });
});
