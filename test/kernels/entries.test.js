// What references.py cannot say: frames, files, refusals and the look of the list.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { libraryEntry, listLibrary } from '../../main/engine/library.ts';
import { picture, scratchFolder, startEngine } from '../engine/engine.js';
import { rescaledDicom } from '../images/samples.js';

const { run, plan } = startEngine();
const { folder, write } = scratchFolder();

/** Without its file, as an unsaved copy is. */
const sourceOf = (name) => libraryEntry(name).source;
const python = (code) => execFileSync('/usr/bin/python3', ['-c', code], { cwd: folder, encoding: 'utf8' });
const mask = (...rows) => picture(rows[0].length, rows.length, { type: 'u16', valueAt: (x, y) => +rows[y][x] });

test('every entry describes itself', () => {
  const groups = [
    'Point and colour',
    'Thresholds',
    'Filters',
    'Morphology',
    'Geometry',
    'Spots and ridges',
    'Segmentation',
    'Labels',
    'Frequencies',
    'Measurement',
    'Video',
  ];
  for (const { name, title, group, about } of listLibrary()) {
    expect(title, name).toMatch(/^[A-Z]/);
    expect(groups, `${name} has a misspelt @group, or a new one to list above`).toContain(group);
    expect(about, name).toMatch(/^[A-Z].*\.$/);
  }
});

test.each([
  ['gaussian', 'sigma', '0'],
  ['median', 'radius', '1000'],
  ['erode', 'radius', '-1'],
  ['erode', 'radius', '1.5'],
  ['measure-objects', 'connectivity', '6'],
])('%s refuses %s = %s by name', async (entry, name, value) => {
  const { findings } = await plan(sourceOf(entry), { input: picture(3, 3), bindings: { [name]: value } });
  expect(findings[0]).toMatchObject({ code: 'requirement-not-met', message: expect.stringContaining(name) });
});

test('measure-objects gives an empty table where there is nothing, and refuses an intensity of another size', async () => {
  const source = sourceOf('measure-objects');
  const empty = await run(source, { input: mask('000', '000') });
  expect([empty.codes, (await empty.read()).rows]).toEqual([[], 0]);
  const misfit = await run(source, { input: mask('010'), bindings: { intensity: '[[1, 2]]' } });
  expect(misfit.codes).toEqual(['requirement-not-met']);
});

test('measure-objects gives areas in the unit of a calibrated TIFF', async () => {
  python(`import numpy, tifffile
tifffile.imwrite('cells.tif', numpy.uint16([[7, 9, 0, 0], [0, 2, 0, 5]]), imagej=True, resolution=(2, 4), metadata={'unit': 'um'})`);
  const { columns } = await (await run(sourceOf('measure-objects'), { input: `${folder}/cells.tif` })).read();
  expect(Object.fromEntries(columns.map(({ name, data }) => [name, [...data]]))).toMatchObject({
    label: [1, 2],
    area: [3, 1],
    centroid_x: [2 / 3, 3],
    centroid_y: [1 / 3, 1],
    bbox_x: [0, 3],
    bbox_y: [0, 1],
    bbox_width: [2, 1],
    bbox_height: [2, 1],
    mean_intensity: [6, 5],
    area_um2: [3 / 8, 1 / 8],
    perimeter: [NaN, NaN],
  });
});

test.each([
  ['AUTOMATIC', [4, 9]],
  ['LABELS', [4, 9]],
  ['REGIONS', [1]],
])('measure-objects takes touching labels as %s says', async (objects, labels) => {
  const input = picture(8, 3, { valueAt: (x) => (x < 4 ? 9 : 4) });
  const { columns } = await (await run(sourceOf('measure-objects'), { input, bindings: { objects } })).read();
  expect([...columns[0].data]).toEqual(labels);
});

test('canny follows a faint edge through every tile from its one strong end', async () => {
  const input = picture(301, 9, { valueAt: (x, y) => (y < 4 ? 0 : x > 295 ? 40 : 15) });
  const edges = await (await run(sourceOf('canny'), { input })).values();
  expect(edges.slice(3 * 301, 3 * 301 + 290)).toEqual(Array(290).fill(255));
});

test('canny keeps a faint edge that winds up and down through the tiles, only while one end of it is strong', async () => {
  // Teeth that hang from a bar have one outline.
  const comb = (end) => (x, y) => (y < 4 || (x % 12 < 6 && y < 90) ? (x > 195 && y < 4 ? end : 15) : 0);
  const edgesOf = async (end, high) => {
    const input = picture(203, 100, { valueAt: comb(end) });
    return (await run(sourceOf('canny'), { input, bindings: { low: '30', high } })).values();
  };
  const all = await edgesOf(40, '30');
  expect(all.filter(Boolean).length).toBeGreaterThan(2500);
  expect(await edgesOf(40, '100')).toEqual(all);
  expect(await edgesOf(15, '100')).not.toContain(255);
});

test('statistics leaves out what is not finite, and keeps a small spread about a large mean', async () => {
  const values = [1e7 + 1, NaN, 1e7 - 1, Infinity];
  const input = picture(2, 2, { type: 'f32', valueAt: (x, y) => values[2 * y + x] });
  expect(await (await run(sourceOf('statistics'), { input })).values()).toEqual([0, 2, 1e7 - 1, 1e7 + 1, 1e7, 1, 2e7]);
});

test.each(['uint8', 'uint16', 'float32'])(
  "background-subtraction follows OpenCV's running mean of %s",
  async (type) => {
    const expected = JSON.parse(
      python(`import cv2, numpy, tifffile
pages = numpy.random.default_rng(1).integers(256, size=(4, 5, 7)).astype('${type}')
tifffile.imwrite('${type}.tif', pages, photometric='minisblack')
mean, masks = numpy.float32(pages[0]), []
for page in pages:
    masks.append((255 * (abs(page - mean) > 60)).ravel().tolist())
    cv2.accumulateWeighted(page, mean, 0.25)
print(masks)`),
    );
    const bindings = { level: '60', rate: '0.25' };
    for (const [page, moving] of expected.entries()) {
      const input = { kind: 'file', path: `${folder}/${type}.tif`, page };
      expect(await (await run(sourceOf('background-subtraction'), { input, bindings })).values()).toEqual(moving);
    }
  },
);

test('background-subtraction leaves NaN out of its mask and of its running mean', async () => {
  python(`import numpy, tifffile
tifffile.imwrite('gaps.tif', numpy.float32([[[numpy.nan, 4]], [[8, numpy.nan]], [[8, 8]]]), photometric='minisblack')`);
  const input = { kind: 'file', path: `${folder}/gaps.tif`, page: 2 };
  const last = await run(sourceOf('background-subtraction'), { input, bindings: { level: '1', rate: '0.25' } });
  expect([await last.values(), await last.values('background')]).toEqual([
    [0, 255],
    [8, 5],
  ]);
});

test('the median of a wide square sorts negative doubles rightly', async () => {
  const input = picture(7, 1, { type: 'f64', valueAt: (x) => [-1e-300, 5, -2, 1e300, -7, 0.1, -3][x] });
  const values = await (await run(sourceOf('median'), { input, bindings: { radius: '3' } })).values();
  expect(values[3]).toBe(-1e-300);
});

test.each([2, -0.5])("measurements are in the units of a DICOM's rescale with the slope %d", async (slope) => {
  const input = write(`${slope}.dcm`, rescaledDicom([100, 300], slope, -1000));
  const [left, right] = [100, 300].map((stored) => stored * slope - 1000);
  const [least, mean, greatest] = [Math.min(left, right), (left + right) / 2, Math.max(left, right)];
  const step = (name, bindings) => ({ source: sourceOf(name), bindings });
  const valuesOf = async (...steps) => (await run(steps, { input })).values();

  const statistics = [0, 2, least, greatest, mean, greatest - mean, left + right];
  expect(await valuesOf(step('statistics'))).toEqual(statistics);
  expect(await valuesOf(step('median'), step('statistics'))).toEqual(statistics);
  expect(await valuesOf(step('rescale'), step('statistics'))).toEqual(statistics);
  expect(await valuesOf(step('column-projection'))).toEqual([left, right]);
  expect(await valuesOf(step('row-projection', { reduction: 'MINIMUM' }))).toEqual([least]);
  expect(await valuesOf(step('block-reduce'), step('row-projection'))).toEqual([mean]);
  const object = [1, 2, 0.5, 0, 0, 0, 2, 1, mean, least, greatest, left + right, greatest - mean];
  expect((await valuesOf(step('measure-objects'))).slice(0, object.length)).toEqual(object);
  const bins = { bins: '2', low: `${least - 30}`, high: `${least + 10}` };
  expect(await valuesOf(step('histogram', bins))).toEqual([least - 30, 0, least - 10, 1]);
});

test('weights are refused by a filter that would not use them', async () => {
  const { findings } = await plan(sourceOf('box'), { input: picture(3, 3), bindings: { weights: 'array(5, 1)' } });
  expect(findings[0]).toMatchObject({ code: 'argument-unknown', message: expect.stringContaining('weights') });
});

test('no output of a Fourier transform shows the picture before', async () => {
  const outputsAfter = async (width) => {
    await run(sourceOf('spectrum'), { input: picture(width, 7) });
    const report = await run(sourceOf('spectrum'), { input: picture(16, 7) });
    return Promise.all(report.outputs.map(({ name }) => report.values(name)));
  };
  // All three widths get a room of one size, of which 16 uses less.
  expect(await outputsAfter(5)).toEqual(await outputsAfter(7));
});
