// What references.py cannot say of volumes and wide radii: calibration, time, tiles, and kernels that stand in for others.
import { execFileSync } from 'node:child_process';
import { Engine } from 'kernelscope';
import { afterAll, expect, test } from 'vitest';
import { picture, scratchFolder } from '../engine/engine.js';

const engine = new Engine();
afterAll(() => engine.dispose());
const { folder } = scratchFolder();

const run = (entry, input, args, more) =>
  engine.run(entry, input, { device: 'pocl', timeoutSeconds: 60, args, ...more });
const pixels = async (...request) => (await run(...request)).picture();
const spacing = { x: 0.5, y: 0.5, z: 2, unit: 'um' };
const valueAt = (x, y, channel, z) => (Math.imul(x + 131 * y + 9973 * z + 7 * channel, 2654435761) >>> 9) % 251;
const volume = picture(41, 23, { depth: 9, spacing, type: 'u16', valueAt });

test('physical sizes become pixels on each axis, and need a spacing', async () => {
  const blurred = await pixels('gaussian', volume, { sigma: 1, physical: 1 });
  expect(blurred).toEqual(await pixels('gaussian', volume, { sigma: 2, sigma_z: 0.5 }));
  expect(blurred).toMatchObject({ depth: 9, spacing });
  const disc = { shape: 'DISC', radius: 2.2, physical: 1 };
  expect(await pixels('median', volume, disc)).toEqual(
    await pixels('median', volume, { shape: 'DISC', radius: 4, radius_z: 1 }),
  );
  await expect(run('median', picture(3, 3), disc)).rejects.toThrow('spacing is known');
});

test('distances and volumes know that voxels are not cubes', async () => {
  const mask = picture(4, 1, { depth: 2, spacing, valueAt: (x, y, channel, z) => x + z });
  const near = (...values) => values.map((value) => expect.closeTo(value, 5));
  expect([...(await pixels('distance-transform', mask)).data]).toEqual(near(0, 1, 2, 3, 4, 17 ** 0.5, 20 ** 0.5, 5));
  expect([...(await pixels('distance-transform', mask, { physical: 1 })).data].slice(3, 5)).toEqual(near(1.5, 2));
  const { columns } = (
    await run('measure-objects', { ...mask, type: 'u16', data: Uint16Array.from(mask.data) })
  ).table();
  expect(Object.fromEntries(columns.map(({ name, data }) => [name, data[0]]))).toMatchObject({
    volume: 7,
    centroid_z: 4 / 7,
    bbox_depth: 2,
    volume_um3: 3.5,
  });
});

test.each([
  ['resize', { scale_z: 2 }, { x: 41 / 42, y: 23 / 24, z: 1 }],
  ['block-reduce', { size: 4, size_z: 3 }, { x: 2, y: 2, z: 6 }],
  ['projection', {}, { x: 0.5, y: 0.5 }],
  ['projection', { axis: 'Y' }, { x: 0.5, y: 2 }],
])('the spacing follows %s with %j', async (entry, args, wanted) => {
  expect((await pixels(entry, volume, args)).spacing).toEqual({ ...wanted, unit: 'um' });
});

test.each([
  ['TIME', 'DEVIATION', 'nanstd(data, 0)'],
  ['TIME', 'MINIMUM', 'nanmin(data, 0)'],
  ['CHANNEL', 'MEAN', 'nanmean(data, 2)'],
])('a projection along %s takes the %s', async (axis, reduction, reference) => {
  const code = `from numpy import *; import tifffile
data = random.default_rng(1).random((4, 2, 3, 5, 6), float32)
data[1, 0, 1, 2, 3] = nan
tifffile.imwrite('all.tif', data, imagej=True, metadata={'axes': 'TZCYX'})
print(sort(${reference}, None).tolist())`;
  const expected = JSON.parse(execFileSync('/usr/bin/python3', ['-c', code], { cwd: folder }));
  const { data } = await pixels('projection', `${folder}/all.tif`, { axis, reduction });
  expect([...data.toSorted()]).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

const holed = (x, y, channel, z) => (x === 30 && y === 4 ? NaN : valueAt(x, y, channel, z) / 7);

test.each([
  ['gaussian', { sigma: 1.5 }],
  ['box', { radius_z: 1 }],
  ['top-hat', { radius: 3, radius_z: 1 }],
])('%s of a volume gives the same bytes in tiles', async (entry, args) => {
  const input = picture(41, 23, { depth: 9, type: 'f32', valueAt: holed });
  const tile = { width: 16, height: 16, depth: 4 };
  expect((await pixels(entry, input, args, { tile })).data).toEqual((await pixels(entry, input, args)).data);
});

test.each([
  ['gaussian', 'u16', { sigma: 0.6 }],
  ['gaussian', 'f32', { sigma: 0.6 }],
  ['box', 'u16', {}],
  ['erode', 'f32', { radius: 2 }],
  ['median', 'u16', {}],
])('%s of %s gives the same bytes from its general kernels', async (entry, type, args) => {
  const input = picture(70, 37, { type, valueAt: type === 'f32' ? holed : (...at) => 261 * valueAt(...at) });
  const [special, general] = [await run(entry, input, args), await run(entry, input, args, { defines: { SMALL: 0 } })];
  expect(general.outputs).not.toEqual(special.outputs);
  expect(general.picture().data).toEqual(special.picture().data);
});

test.each(['u8', 'u16'])('the median of %s takes the local size that an earlier release was tuned to', async (type) => {
  const input = picture(70, 37, { type, valueAt });
  const tuned = await pixels('median', input, { radius: 4 }, { local: '32, 4' });
  expect(tuned.data).toEqual((await pixels('median', input, { radius: 4 })).data);
});

test('a huge value leaves no trace in the means beyond its box', async () => {
  const input = picture(200, 1, { type: 'f32', valueAt: (x) => (x === 3 ? 1e30 : 0.25) });
  expect(new Set((await pixels('box', input, { radius: 20 })).data.subarray(24))).toEqual(new Set([0.25]));
});
