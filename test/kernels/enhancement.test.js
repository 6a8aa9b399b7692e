// What references.py cannot say of the entries for levels, backgrounds, spots and ridges.
import { Engine } from 'kernelscope';
import { afterAll, expect, test } from 'vitest';
import { picture } from '../engine/engine.js';

const engine = new Engine();
afterAll(() => engine.dispose());

const run = (entry, input, args, more) =>
  engine.run(entry, input, { device: 'pocl', timeoutSeconds: 60, args, ...more });
const pixels = async (...request) => [...(await run(...request)).picture().data];
const noise = (x, y, channel, z) => (Math.imul(x + 131 * y + 9973 * z, 2654435761) >>> 9) % 251;
const spacing = { x: 0.5, y: 0.25, z: 2, unit: 'um' };
const plane = picture(70, 41, { type: 'u16', spacing, valueAt: noise });
const row = (...values) => picture(values.length, 1, { type: 'u16', valueAt: (x) => values[x] });

test.each([
  ['rolling-ball', { radius: 3 }, { radius_x: 6, radius_y: 12 }],
  [
    'difference-of-gaussians',
    { low_sigma: 0.5, high_sigma: 1 },
    { low_sigma: 1, low_sigma_y: 2, high_sigma: 2, high_sigma_y: 4 },
  ],
  ['laplacian-of-gaussian', { sigma: 0.5, normalise: 1 }, { sigma: 1, sigma_y: 2, normalise: 1 }],
  ['ridges', { sigma: 0.5, max_sigma: 0.75, scales: 2 }, { sigma_y: 2, max_sigma: 1.5, scales: 2 }],
])('%s gives the same bytes in physical units, and in tiles', async (entry, physical, inPixels) => {
  const tile = { width: 32, height: 16 };
  expect(await pixels(entry, plane, { ...physical, physical: 1 }, { tile })).toEqual(
    await pixels(entry, plane, inPixels),
  );
});

test('the tiles of clahe take a physical size, and a flat picture stays as it is', async () => {
  expect(await pixels('clahe', plane, { size: 5, physical: 1 })).toEqual(
    await pixels('clahe', plane, { size_x: 10, size_y: 20 }),
  );
  expect(await pixels('clahe', row(7, 7, 7))).toEqual([7, 7, 7]);
});

test('the Laplacian is the physical curvature where slices are thicker than sigma', async () => {
  const valueAt = (x, y, channel, z) => 30000 + 3 * (spacing.z * z) ** 2;
  const volume = picture(3, 3, { depth: 7, type: 'u16', spacing, valueAt });
  const curvature = await pixels('laplacian-of-gaussian', volume, { sigma: 0.2, physical: 1, truncate: 6 });
  expect(curvature[3 * 9 + 4]).toBeCloseTo(6, 0);
});

test('multi-otsu leaves the brightest classes empty where it has too few values', async () => {
  const result = await run('multi-otsu', row(9, 300, 9), { classes: 4 }, { keep: ['choose.levels'] });
  expect([...result.picture().data]).toEqual([0, 1, 0]);
  expect([...result.table('choose.levels').columns[0].data]).toEqual([9, 300, 300]);
});

test.each(['LI', 'TRIANGLE', 'YEN'])(
  '%s finds nothing in a flat picture, and the bright of two values',
  async (method) => {
    expect(await pixels('auto-threshold', row(5, 5, 5), { method })).toEqual([0, 0, 0]);
    expect(await pixels('auto-threshold', row(5, 900, 5), { method })).toEqual([0, 255, 0]);
  },
);

test('the rolling ball gives the background that it has subtracted', async () => {
  const result = await run('rolling-ball', row(100, 100, 900, 100, 100), { radius: 2 });
  expect([...result.picture().data]).toEqual([0, 0, 800, 0, 0]);
  expect([...result.picture('background').data]).toEqual([100, 100, 100, 100, 100]);
});
