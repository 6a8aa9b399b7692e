// Defaults follow a picture's own values, whatever its type and unit.
import { Engine } from 'kernelscope';
import { afterAll, expect, test } from 'vitest';
import { picture } from '../engine/engine.js';

const engine = new Engine();
afterAll(() => engine.dispose());

const run = (entry, input, args, more) =>
  engine.run(entry, input, { device: 'pocl', timeoutSeconds: 60, args, ...more });
const pixels = async (...request) => [...(await run(...request)).picture().data];
const row = (type, values) => picture(values.length, 1, { type, valueAt: (x) => values[x] });
const UNITS = [2 ** -30, 1, 2 ** 12];

test('otsu finds nothing in a flat picture', async () => {
  expect(await pixels('otsu', row('u16', [100, 100, 100]))).toEqual([0, 0, 0]);
});

test('a level never cuts through one value of 32-bit integers', async () => {
  expect(await pixels('otsu', row('i32', [-1, 6, 6, 6, 6, 6, 6, 6, 12, 12, 12]))).toEqual([
    0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255,
  ]);
});

test('clahe takes the brightest of 32-bit integers to white', async () => {
  expect(await pixels('clahe', row('i32', [1, 9]), { size: 2, clip_limit: 0 })).toEqual([0, 2 ** 31 - 1]);
});

test.each(UNITS)('default levels lie within the values, in units of %d', async (unit) => {
  const values = [-10, -7, -10, -7, -2, -10, NaN, -10, -10, -10, -10, -10, -10, -7, -Infinity].map((v) => v * unit);
  const mask = await pixels('hysteresis-threshold', row('f32', values));
  expect([...mask.keys()].filter((x) => mask[x])).toEqual([3, 4]);
  expect([...(await run('find-maxima', row('f32', values), { radius: 1 })).table().columns[0].data]).toEqual([4]);
});

test.each(UNITS)('the rolling ball leaves a spot whole beside a hot pixel, in units of %d', async (unit) => {
  const inUnits = (values) => values.map((value) => value * unit);
  const spots = await pixels('rolling-ball', row('f32', inUnits([1, 1, 2, 1, 1, 1, 2 ** 20, 1])), { radius: 2 });
  expect(spots[2] / unit).toBeCloseTo(1, 2);
  const pits = await pixels('rolling-ball', row('f32', inUnits([4, 4, 2, 4, 4])), { radius: 2, light: 1 });
  expect(pits.map((value) => Math.round((100 * value) / unit))).toEqual([400, 400, 200, 400, 400]);
});

test('with its brightest value stated, the rolling ball takes floats in tiles', async () => {
  const input = picture(70, 41, { type: 'f32', valueAt: (x, y) => ((x * y) % 17) / 17 });
  const args = { radius: 3, brightest: 1 };
  expect(await pixels('rolling-ball', input, args, { tile: { width: 32, height: 16 } })).toEqual(
    await pixels('rolling-ball', input, args),
  );
});
