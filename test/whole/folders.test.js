// Pictures that are folders, or many files, as the inputs and outputs of batches.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Engine } from '../../dist/index.js';
import { readImage } from '../../main/images/index.ts';
import { answerOf } from '../cli/command.js';
import { hyperstack, pictureFolder, place } from './pictures.js';

const { folder, write, at, put } = pictureFolder();
const library = new Engine();
afterAll(() => library.dispose());

const source = write(
  'next.cl',
  'kernel void next(global const ushort *src, global ushort *dst) { dst[get_global_id(0)] = src[get_global_id(0)] + 1; }',
);
const batch = (inputs, outputs, options) =>
  library.batch(source, inputs, { device: 'pocl', timeoutSeconds: 60, resume: true, outputs, ...options });

const WRITE_SERIES = `
import pydicom
for z in range(3):
    file = pydicom.Dataset()
    file.update(dict(SOPClassUID=pydicom.uid.MRImageStorage, SOPInstanceUID=f"1.2.3.{z}", SeriesInstanceUID="1.2.3", Rows=1, Columns=2,
                     SamplesPerPixel=1, PhotometricInterpretation="MONOCHROME2", BitsAllocated=16, PixelRepresentation=0,
                     ImageOrientationPatient=[1, 0, 0, 0, 1, 0], ImagePositionPatient=[0, 0, z]))
    file.add_new("PixelData", "OW", bytes([z, 0, 9, 0]))
    file.file_meta = pydicom.dataset.FileMetaDataset()
    file.is_little_endian = file.is_implicit_VR = True
    file.save_as(f"{z}.dcm", write_like_original=False)`;

test('a DICOM series is one input, and a slice that comes later makes it run again', async () => {
  mkdirSync(at('series'));
  execFileSync(process.env.PYTHON ?? '/usr/bin/python3', ['-c', WRITE_SERIES], { cwd: at('series') });
  const line = 'run next.cl -i series -o series.npy --device pocl --timeout 60';
  expect(await answerOf(line.split(' '), { cwd: folder })).toMatchObject({ status: 0, outputs: [{ depth: 3 }] });

  renameSync(at('series/2.dcm'), at('later'));
  const slices = () => batch(at('series/*.dcm'), at('volumes/{name}.tif'));
  expect([await slices(), await slices()]).toMatchObject([{ total: 1, done: 1 }, { skipped: 1 }]);
  renameSync(at('later'), at('series/2.dcm'));
  expect(await slices()).toMatchObject({ total: 1, done: 1 });
  expect([...(await readImage(at('volumes/0.tif'))).data]).toEqual([1, 10, 2, 10, 3, 10]);
  expect(await batch(at('series'), at('slices/{name}.png'), { page: 0 })).toMatchObject({ done: 3 });
});

test('OME-Zarr folders go in and out, and a changed chunk makes one run again', async () => {
  for (const name of ['a', 'b']) await put(`plate/${name}.zarr`, hyperstack({ x: 4, y: 3, t: 2 }, place));
  const wells = () => batch(at('plate'), at('wells/{name}.zarr'));
  expect([await wells(), await wells()]).toMatchObject([{ ok: true, done: 2 }, { skipped: 2 }]);

  const files = readdirSync(at('plate/b.zarr'), { recursive: true }).map((name) => join(at('plate/b.zarr'), name));
  const chunk = files.sort().find((path) => /\d$/.test(path) && statSync(path).isFile());
  writeFileSync(chunk, readFileSync(chunk).fill(7, 0, 1));
  expect(await wells()).toMatchObject({ ok: true, done: 1, skipped: 1 });
  expect((await readImage(at('wells/b.zarr'))).data[0]).toBe(8);
});

test('a folder is not replaced if the input lies in it', async () => {
  const input = await put('outer.zarr/labels/inner.zarr', hyperstack({ x: 4, y: 3 }, place));
  const result = await library.run(source, input, { device: 'pocl', timeoutSeconds: 60 });
  await expect(result.save(at('outer.zarr'))).rejects.toThrow('would overwrite the input');
});
