// Files with axes as tifffile, NumPy, NiBabel, zarr and pydicom write them.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { boxOf } from '../../common/boxes.ts';
import { meansUnreadableInput } from '../../common/findings/codes/files.js';
import { HostStore } from '../../main/host/store.ts';
import { tiff as tiffCodec } from '../../main/images/formats/tiff/index.ts';
import { isOnePicture, oneOfEachSeries, openDataset, readImage } from '../../main/images/index.js';
import { memoryInput } from '../../main/images/input.ts';
import { firstDifference, parts, python, ramp } from './ramps.js';
import { greyTags, npy, tiff } from './samples.js';
import { refusalOf, scratchPaths } from './scratch.js';

const at = scratchPaths();

test.each(python('write', at('')))('$name $options', async ({ name, options, shape, levels, notes }) => {
  const dataset = await openDataset(at(name), options);
  const { info } = dataset;
  expect(info.shape).toEqual(shape);
  expect(info.levels.slice(1).map(({ width, height }) => [width, height])).toEqual(levels);
  expect(info.findings.map(({ code }) => code)).toEqual(notes);
  for (const [level, whole] of info.levels.entries()) {
    const property = fc.asyncProperty(parts(whole), async (part) => {
      const { data, ...read } = await dataset.read({ ...part, level });
      expect(read).toEqual(dataset.shapeOf({ ...part, level }));
      expect(firstDifference(data, ramp(whole, part))).toBe(-1);
    });
    await fc.assert(property, { seed: 1, numRuns: 10, examples: [[{}]] });
  }
});

test('a page is one stored plane, with the spacing of its own series', async () => {
  expect(await readImage(at('series.ome.tif'), { page: 1 })).toMatchObject({
    channels: 1,
    pages: 31,
    spacing: { x: 0.25 },
  });
  expect(await readImage(at('volume.npy'), { page: 0 })).toMatchObject({ width: 23, height: 5, channels: 37 });
  expect((await readImage(at('study/IM2'), { page: 0 })).data).toHaveLength(37 * 23);
  expect((await readImage(at('a.nii'), { page: 7 })).data[0]).toBe(101 + 2 * 53);
});

test('a level has the spacing of its own pixels', async () => {
  expect((await readImage(at('slide.svs'), { level: 1 })).spacing).toEqual({ x: 2, y: 2, unit: 'µm' });
});

test.each([
  ['wide.tif', 5000 * 23 * 2],
  ['shaped.tif', 48 * 32 * 4],
])('a corner of %s is read without the rest of its page', async (name, pageBytes) => {
  const input = memoryInput(readFileSync(at(name)));
  const { shape, storage } = await tiffCodec.open(input, { path: name });
  let bytes = 0;
  const copy = input.copy.bind(input);
  input.copy = (target, offset) => ((bytes += target.length), copy(target, offset));
  const box = boxOf(shape, { channel: 0, slice: 0, time: 0, rect: { x: 2, y: 2, width: 4, height: 8 } });
  await tiffCodec.readBox(input, storage.levels[0].places[0], box);
  expect(bytes).toBeLessThan(pageBytes / 4);
});

test('the limit on pixels is for a part, not for the file', async () => {
  const tiles = { 322: [20000], 323: [20000], 324: [0, 0, 0, 0], 325: [0, 0, 0, 0] };
  writeFileSync(at('sparse.tif'), tiff({ ...greyTags(40000, 40000, 8), ...tiles }, Buffer.of()));
  const rect = { x: 19990, y: 39000, width: 20, height: 30 };
  expect(await readImage(at('sparse.tif'), { rect })).toMatchObject({ width: 20, data: new Uint8Array(600) });
  expect((await refusalOf(readImage(at('sparse.tif')))).code).toBe('picture-too-large');
});

describe('a refusal', () => {
  test.each([
    ['unnamed.tif', {}, 'axes-unclear', 'could be zcyx, tzyx or tcyx'],
    ['fortran.npy', {}, 'axes-unclear', '3 × 2 × 23 × 37'],
    ['volume.npy', { axes: 'tzyx' }, 'axes-unclear', 'needs 3 letters, such as zyx'],
    ['volume.npy', { axes: 'yxs' }, 'axes-unclear', 'more are stains'],
    ['plain.tif', { axes: 'yzx' }, 'axes-unclear', 'rows and columns'],
    ['series.ome.tif', { series: 2 }, 'part-missing', 'no series 2'],
    ['colour.npy', { series: 1 }, 'part-missing', 'no series 1'],
    ['imagej.tif', { slice: 5 }, 'part-missing', 'no slice 5'],
    ['imagej.tif', { level: 1 }, 'part-missing', 'no level 1'],
    ['a.ome.zarr/0/0', {}, 'file-unreadable', 'neither OME-Zarr nor DICOM'],
  ])('of %s %o', async (name, options, code, cause) => {
    expect(await refusalOf(readImage(at(name), options))).toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
  });

  const ome = (sizes) =>
    `<OME><Image><Pixels DimensionOrder="XYZCT" SizeX="1" SizeY="1" ${sizes}><TiffData/></Pixels></Image></OME>`;
  const described = (text) => tiff({ ...greyTags(1, 1, 8), 270: text }, Buffer.of(0));
  test.each([
    ['ImageJ', described('ImageJ=1\nimages=4000000\nslices=4000000\n'), 'truncated'],
    ['OME', described(ome('SizeZ="99999" SizeC="1" SizeT="99999"')), 'planes'],
    ['a missing plane', described(ome('SizeZ="2" SizeC="1" SizeT="1"')), 'no plane for channel 0 of slice 1'],
    ['broken XML', described('<OME><Image></OME>'), 'not well formed'],
    ['npy', npy('|u1', '99999999, 99999999, 99999999', Buffer.of()), 'damaged'],
  ])('of a header that claims too much: %s', async (_, bytes, cause) => {
    writeFileSync(at('claims'), bytes);
    expect((await refusalOf(readImage(at('claims')))).message).toContain(cause);
  });

  test('names the file of a set that is missing', async () => {
    cpSync(at('part-0.ome.tif'), at('alone/part-0.ome.tif'));
    expect((await refusalOf(readImage(at('alone/part-0.ome.tif')))).message).toContain('part-1.ome.tif');
  });
});

test.each([
  'imagej.tif',
  'series.ome.tif',
  'slide.svs',
  'any-order.npy',
  'a.nii',
  'b.nii.gz',
  'enhanced.dcm',
  'a.ome.zarr/0/.zarray',
])('%s, altered, gives a whole part or a refusal', async (name) => {
  cpSync(at(name.split('/')[0]), at(`altered/${name.split('/')[0]}`), { recursive: true });
  const bytes = readFileSync(at(name));
  const offsets = fc.noBias(fc.nat(Math.min(bytes.length - 1, 700)));
  const property = fc.asyncProperty(offsets, fc.constantFrom(0, 1, 0x30, 0x39, 0x7f, 0xff), async (offset, byte) => {
    writeFileSync(at(`altered/${name}`), Buffer.from(bytes).fill(byte, offset, offset + 1));
    await readImage(at(`altered/${name.split('/')[0]}`), { slice: 0, time: 0 }).then(
      ({ width, height, channels, data }) => expect(data.length).toBe(width * height * channels),
      ({ findings }) => expect(findings[0]).toSatisfy(({ code }) => meansUnreadableInput(code)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 40) });
});

test('a folder is one picture if it is Zarr or one series, and a batch takes each series once', async () => {
  const kinds = await Promise.all(['a.ome.zarr', 'pet', 'study', ''].map((name) => isOnePicture(at(name))));
  expect(kinds).toEqual([true, true, false, false]);
  const listed = ['study/0-1.dcm', 'study/IM1', 'study/0-2.dcm', 'study/IM0', 'cine.dcm', 'a.nii'].map((name) => ({
    path: at(name),
  }));
  const taken = await oneOfEachSeries(listed);
  expect(taken).toMatchObject([0, 1, 4, 5].map((i) => listed[i]));
  expect(taken.map(({ slices }) => slices?.length)).toEqual([15, 5, 1, undefined]);
});

describe("the host's store", () => {
  test('gives the same part of a file and of a held picture', async () => {
    const store = new HostStore();
    const file = { kind: 'file', path: at('imagej.tif'), part: {} };
    store.put({ kind: 'held', id: 1 }, await store.get(file));
    const part = { channel: 1, slice: { first: 1, count: 2 }, time: 2, rect: { x: 1, y: 2, width: 3, height: 4 } };
    const held = { kind: 'held', id: 1, part };
    expect((await store.get(held)).picture).toEqual((await store.get({ ...file, part })).picture);
    expect(await store.get(held)).toBe(await store.get(held));
    for (const ref of [held, { ...file, part }]) {
      const { width, depth, times, stains } = await store.open(ref);
      expect({ width, depth, times, stains }).toEqual({ width: 3, depth: 2, stains: ['β'] });
    }
  });

  test('sees a slice that is added to a series', async () => {
    for (const z of [0, 1]) cpSync(at(`uneven/${z}.dcm`), at(`growing/${z}.dcm`));
    const [store, ref] = [new HostStore(), { kind: 'file', path: at('growing/0.dcm') }];
    expect((await store.get(ref)).picture.depth).toBe(2);
    cpSync(at('uneven/2.dcm'), at('growing/2.dcm'));
    expect((await store.get(ref)).picture.depth).toBe(3);
  });

  test('sees a change to a chunk', async () => {
    cpSync(at('bare.zarr'), at('changing.zarr'), { recursive: true });
    const [store, ref] = [new HostStore(), { kind: 'file', path: at('changing.zarr'), part: { slice: 0 } }];
    expect((await store.get(ref)).picture.data[1]).toBe(1);
    cpSync(at('changing.zarr/0.0.1'), at('changing.zarr/0.0.0'));
    expect((await store.get(ref)).picture.data[1]).toBe(10);
  });
});
