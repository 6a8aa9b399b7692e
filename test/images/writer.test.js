// Pictures with axes, written box by box.
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boxOf, cut, stretches } from '../../common/boxes.ts';
import { shapeOf } from '../../common/picture.js';
import { placeTiff } from '../../main/images/formats/tiff/write.ts';
import { checkHolds, createWriter, openDataset, readImage, writeImage } from '../../main/images/index.js';
import { firstDifference, python, ramp } from './ramps.js';
import { refusalOf, scratchPaths } from './scratch.js';

const at = scratchPaths();
const spacing = { x: 0.094134, y: 0.5, z: 0.4, unit: 'µm' };
const STACK = {
  width: 37,
  height: 23,
  depth: 5,
  times: 3,
  channels: 2,
  stains: ['DAPI', 'β <&">'],
  type: 'u16',
  spacing,
};
const filled = (shape) => ({ ...shape, data: ramp(shape) });

/** `order` ranks the boxes. */
async function writeInBoxes(path, shape, [width, height, depth], order = (i) => -i) {
  const whole = filled(shape);
  const boxes = [];
  for (let time = 0; time < (shape.times ?? 1); time++)
    for (const channel of shape.stains?.keys() ?? [undefined])
      for (const [first, count] of stretches(0, shape.depth ?? 1, depth))
        for (const [y, rows] of stretches(0, shape.height, height))
          for (const [x, columns] of stretches(0, shape.width, width))
            boxes.push(
              boxOf(shape, { time, channel, slice: { first, count }, rect: { x, y, width: columns, height: rows } }),
            );
  const writer = await createWriter(path, shape);
  for (const i of [...boxes.keys()].sort((a, b) => order(a) - order(b)))
    await writer.write(cut(whole, boxes[i]), boxes[i].start);
  return writer.finish();
}

const upTo = (max) => fc.integer({ min: 1, max });
const shapes = fc
  .record({
    width: fc.oneof(upTo(40), fc.constant(1100)),
    height: upTo(5),
    depth: upTo(3),
    times: upTo(3),
    kind: fc.constantFrom(
      { channels: 1 },
      { channels: 3, type: 'u8' },
      { channels: 4, type: 'u8' },
      { channels: 2, stains: ['channel 0', 'channel 1'] },
    ),
    type: fc.constantFrom('u8', 'u16', 'i16', 'i32', 'f32', 'f64'),
    hasZ: fc.boolean(),
  })
  .map(({ depth, times, kind, hasZ, ...rest }) =>
    shapeOf({
      ...rest,
      ...kind,
      ...(depth > 1 && { depth }),
      ...(times > 1 && { times, interval: 0.04 }),
      spacing: { x: 0.094134, y: 0.5, ...(depth > 1 && hasZ && { z: 0.4 }), unit: 'µm' },
    }),
  );

test.each(['tif', 'ome.tif', 'btf', 'npy', 'nii', 'nii.gz', 'ome.zarr'])(
  '.%s reads back, whatever the boxes and their order',
  (ending) => {
    const sizes = fc.tuple(fc.constantFrom(17, 600, 2000), fc.constantFrom(2, 5, 5), upTo(3));
    const property = fc.asyncProperty(shapes, sizes, upTo(96), async (shape, [width, ...others], step) => {
      const path = at(`boxes.${ending}`);
      expect(
        await writeInBoxes(path, shape, [shape.width > 40 ? width + 300 : width, ...others], (i) => (i * step) % 97),
      ).toEqual([]);
      const axes = [
        shape.times && 't',
        shape.depth && 'z',
        shape.stains && 'c',
        'yx',
        !shape.stains && shape.channels > 1 && 's',
      ];
      const { data, ...read } = await readImage(path, ending === 'npy' ? { axes: axes.filter(Boolean).join('') } : {});
      expect(shapeOf(read)).toEqual(ending === 'npy' ? { ...shape, spacing: undefined, interval: undefined } : shape);
      expect(firstDifference(data, ramp(shape))).toBe(-1);
    });
    return fc.assert(property, { seed: 1, numRuns: 20 });
  },
);

test('other programs read the same axes, spacing and names', async () => {
  const colour = { ...STACK, channels: 3, stains: undefined, type: 'u8' };
  const kept = { isRamp: true, spacing: [0.094134, 0.5, 0.4] };
  const tiff = { ...kept, axes: 'tzcyx', sizes: [3, 5, 2, 23, 37], names: STACK.stains };
  const files = [
    ['a.tif', STACK, { ...tiff, kind: 'imagej', tiled: false, big: false }],
    ['a.ome.tif', STACK, { ...tiff, kind: 'ome' }],
    ['a.btf', STACK, { ...tiff, kind: 'ome', big: true }],
    ['doubles.tif', { ...STACK, type: 'f64' }, { ...tiff, kind: 'ome' }],
    ['tiles.tif', { ...STACK, width: 600, times: 1 }, { ...kept, axes: 'zcyx', kind: 'ome', tiled: true }],
    ['colour.tif', colour, { ...kept, axes: 'tzyxs', kind: 'imagej' }],
    ['colour.ome.tif', colour, { ...kept, axes: 'tzyxs', kind: 'ome' }],
    ['plane.tif', { ...STACK, depth: 1, times: 1, channels: 1, stains: undefined }, { ...kept, axes: 'yx' }],
    ['tzcyx.npy', STACK, { isRamp: true, sizes: tiff.sizes }],
    ['zyxs.npy', { ...colour, times: 1 }, { isRamp: true, sizes: [5, 23, 37, 3] }],
    ['a.nii.gz', STACK, { ...kept, sizes: [37, 23, 5, 3, 2] }],
    ['long.nii', { ...STACK, width: 33000, height: 1, times: 1, depth: 2 }, { ...kept, sizes: [33000, 1, 2, 1, 2] }],
    ['a.zarr', { ...STACK, width: 1100, times: 1 }, { ...kept, axes: 'czyx', names: STACK.stains }],
  ];
  for (const [name, shape] of files)
    await writeInBoxes(at(name), shape, [name === 'tiles.tif' ? 512 : Infinity, Infinity, 2]);
  expect(python('read', ...files.map(([name]) => at(name)))).toMatchObject(files.map(([, , wanted]) => wanted));
  for (const name of ['a.tif', 'a.ome.tif']) expect((await openDataset(at(name))).info.shape).toEqual(STACK);
});

test('past 4 GiB, a TIFF is a BigTIFF', async () => {
  const shape = { width: 4096, height: 4096, depth: 140, channels: 1, type: 'u16' };
  const placement = placeTiff(shape, { path: 'large.tif', inTiles: false });
  // The file has holes where nothing is written.
  const file = openSync(at('large.tif'), 'w');
  const last = { ...placement.blockAt({ t: 0, z: 139, c: 0 }, 0, 0), bytes: Buffer.of(7, 0) };
  for (const { bytes, offset } of [last, ...placement.frame()]) writeSync(file, bytes, 0, bytes.length, offset);
  closeSync(file);
  const rect = { x: 0, y: 0, width: 2, height: 1 };
  expect([...(await readImage(at('large.tif'), { slice: 139, rect })).data]).toEqual([7, 0]);
});

test.each(['png', 'jpg', 'csv'])('a stack is refused for .%s by name', (ending) => {
  expect(() => checkHolds(`a.${ending}`, STACK)).toThrow('37 × 23, 5 slices, 2 stains, 3 time points');
  expect(checkHolds(`a.${ending}`, { ...STACK, depth: 1, times: 1, channels: 1, stains: ['DAPI'] })).toBeTruthy();
});

test('a PNG is put together from its tiles', async () => {
  const shape = { width: 37, height: 23, channels: 3, type: 'u8' };
  await writeInBoxes(at('tiles.png'), shape, [16, 16, 1]);
  expect(await readImage(at('tiles.png'))).toMatchObject(filled(shape));
});

test('a picture that is given up, or lacks a part, leaves what was there', async () => {
  mkdirSync(at('kept'));
  writeFileSync(at('kept/a.tif'), 'old');
  for (const end of [(writer) => writer.abort(), (writer) => refusalOf(writer.finish())]) {
    const writer = await createWriter(at('kept/a.tif'), STACK);
    await writer.write(cut(filled(STACK), boxOf(STACK, { time: 0 })));
    await end(writer);
    expect([readdirSync(at('kept')), readFileSync(at('kept/a.tif'), 'utf8')]).toEqual([['a.tif'], 'old']);
  }
});

test('only a Zarr folder is replaced by one', async () => {
  mkdirSync(at('mine.zarr/notes'), { recursive: true });
  expect((await refusalOf(writeImage(at('mine.zarr'), filled(STACK)))).code).toBe('file-unwritable');
  expect(existsSync(at('mine.zarr/notes'))).toBe(true);
  await writeImage(at('ours.zarr'), filled(STACK));
  await writeImage(at('ours.zarr'), filled(STACK));
  mkdirSync(at('ours.zarr/labels'));
  expect((await refusalOf(writeImage(at('ours.zarr'), filled(STACK)))).message).toContain('also holds labels');
});

test('NIfTI keeps a rescale, and a unit that a format lacks is told of', async () => {
  const rescale = { slope: 2, intercept: -1024, unit: '' };
  expect(await writeImage(at('ct.nii'), filled(STACK), { rescale })).toEqual([]);
  expect((await readImage(at('ct.nii'))).rescale).toEqual(rescale);
  const odd = filled({ ...STACK, spacing: { ...spacing, unit: 'arcsec' } });
  expect(await writeImage(at('odd.ome.tif'), odd)).toMatchObject([{ code: 'spacing-dropped' }]);
  await writeImage(at('odd.tif'), odd);
  expect((await readImage(at('odd.tif'))).spacing).toEqual(odd.spacing);
});
