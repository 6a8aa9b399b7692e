// Files with axes in the window: moving through them, looking, running and saving.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { writeImage } from '../../dist/index.js';
import { hyperstack } from '../whole/pictures.js';
import { bytewise, grey, kernel, Screen } from './screen.js';
import { eventually, shareApp } from './shared-app.js';

let app, page, screen;
shareApp((launched) => (screen = new Screen(({ page } = app = launched))));

const python = (code, ...args) => execFileSync('/usr/bin/python3', ['-c', code, ...args], { encoding: 'utf8' });
const slider = (name) => page.getByRole('slider', { name, exact: true });
const button = (name) => page.getByRole('button', { name, exact: true });
const choose = (label, option) => page.getByRole('combobox', { name: label, exact: true }).selectOption(option);
const shows = (side, text) => screen.caption(side).getByText(text).waitFor();
const rowsOf = (name) => parse(readFileSync(app.path(name)), { columns: true, cast: true });

async function startWith(name, source) {
  await app.closeAll();
  await app.setSource(source);
  await app.drop(app.path(name));
  await shows('before', name);
}

async function exported(name, command = 'file.export') {
  await app.answerDialogs(app.path(name));
  await app.command(command);
  await page.getByText(`to ${name}`).waitFor();
}

/** Two boxes in the first stain, of 4×4×3 and 6×4×2 voxels. The second stain is 100 times the slice, plus 100. */
const CELLS = `
import sys, numpy, tifffile
stack = numpy.zeros((8, 2, 24, 32), "u2")
stack[1:4, 0, 4:8, 4:8] = stack[5:7, 0, 14:18, 20:26] = 1000
stack[:, 1] = 100 * numpy.arange(1, 9)[:, None, None]
sizes = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2}
tifffile.imwrite(sys.argv[1], stack, ome=True, metadata={"axes": "ZCYX", "Channel": {"Name": ["DAPI", "GFP"]}, **sizes})`;
const DESCRIBE = `
import sys, json, tifffile
with tifffile.TiffFile(sys.argv[1]) as file:
    series, across = file.series[0], file.pages[0].tags["XResolution"].value
    ome = file.is_ome and tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
    spacing = [ome["PhysicalSize" + axis] for axis in "XYZ"] if ome else [across[1] / across[0]] * 2 + [file.imagej_metadata["spacing"]]
    print(json.dumps({"axes": series.axes, "shape": series.shape, "spacing": spacing, "sum": int(series.asarray().sum())}))`;
const described = (name) => JSON.parse(python(DESCRIBE, app.path(name)));
const CELL_SIZE = { width: 32, height: 24 };
const DOUBLE = kernel('global const ushort *src, global ushort *dst', 'dst[i] = 2 * src[i];');

test('a stack of two stains is moved through, seen in every way, and saved with its axes', async () => {
  python(CELLS, app.path('cells.ome.tif'));
  await startWith('cells.ome.tif', DOUBLE);
  await screen.show(CELL_SIZE, 4);
  await screen.press(']', ']');
  await shows('after', 'DAPI, slice 2');
  await eventually(() => screen.colours('before', [5, 5], [22, 15])).toEqual([[0, 255, 0], grey(0)]);
  await screen.hover('before', 5, 6);
  await eventually(() => screen.readout()).toBe('x 5 y 6 z 2 (2.5, 3, 4 µm) Before 1000 After 2000');
  await screen.press('c', 'Shift+C');
  await slider('Slice').press('End');
  await screen.press('[');
  await eventually(() => screen.readout()).toContain('Before DAPI 0 GFP 700 After DAPI 0 GFP 1400');
  await eventually(() => screen.colours('before', [5, 5], [22, 15])).toEqual([
    [219, 0, 219],
    [219, 255, 219],
  ]);

  await screen.press('Shift+C', 'c', 'm');
  await shows('after', 'DAPI, maximum');
  await eventually(() => screen.colours('before', [5, 5], [22, 15], [12, 12])).toEqual([
    [0, 255, 0],
    [0, 255, 0],
    grey(0),
  ]);

  // A slice is four pixels deep, so in the XZ view the first box is three times as tall as it is wide.
  await screen.press('m');
  await page.mouse.click(...(await screen.spot('before', 5.5, 5.5)));
  await screen.press('x', '0');
  await slider('Slice').fill('0');
  const lit = () =>
    screen.canvas.evaluate((canvas) => {
      const { width, height } = canvas;
      const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
      const points = [];
      for (let i = 0; i < data.length; i += 4)
        if (data[i + 1] === 255 && !data[i] && !data[i + 2]) points.push([(i / 4) % width, Math.floor(i / 4 / width)]);
      return points;
    });
  const frame = await page.locator('.panel[data-side=before]').boundingBox();
  const origin = await screen.canvas.boundingBox();
  async function lowestBox() {
    const points = (await lit()).filter(([x, y]) => x < frame.width / 3 && y < frame.height);
    const solid = points.filter(([x]) => points.filter(([other]) => other === x).length > 12);
    const [xs, ys] = [0, 1].map((axis) => solid.map((point) => point[axis]));
    return { x: Math.min(...xs), y: Math.min(...ys), width: new Set(xs).size, height: new Set(ys).size };
  }
  await eventually(async () => ((box) => Math.round(box.height / box.width))(await lowestBox())).toBe(3);
  const box = await lowestBox();
  await page.mouse.click(origin.x + box.x + box.width / 2, origin.y + box.y + box.height / 2);
  await eventually(() => slider('Slice').inputValue()).toBe('2');
  await screen.press('x');

  await exported('doubled.tif');
  const input = described('cells.ome.tif');
  expect(input).toMatchObject({ axes: 'ZCYX', spacing: [0.5, 0.5, 2] });
  expect(described('doubled.tif')).toEqual({ ...input, sum: 2 * input.sum });
  await exported('plane.png', 'file.export-plane');
});

test("one stain is segmented in 3-D, and the other's intensity is exported with volumes in µm³", async () => {
  await choose('Stain to process', 'Only DAPI');
  await app.addPass('measure objects');
  await app.bind('intensity', 'original(channel(1))');
  await page.getByText('2 objects').waitFor();
  await exported('objects.csv');
  expect(rowsOf('objects.csv')).toMatchObject([
    { volume: 48, volume_um3: 24, mean_intensity: 300 },
    { volume: 48, volume_um3: 24, mean_intensity: 650 },
  ]);

  await page.getByRole('table', { name: 'Values of the output' }).locator('tbody tr').nth(1).click();
  await eventually(() => slider('Slice').inputValue()).toBe('6');
  await page.getByRole('group', { name: 'Rows' }).press('Escape');
  await screen.show(CELL_SIZE, 4);
  await eventually(() => screen.colour('before', 22, 15)).toEqual([0, 255, 0]);
  await page.getByRole('tab', { name: 'Measure', exact: true }).click();
  await button('Table').click();
  await choose('Across', 'mean_intensity');
  await app.fill('mean_intensity from', '500');
  await page.getByText('1 of 2 rows selected').waitFor();
  await eventually(() => page.locator('.table-rows tr.charted').count()).toBe(1);
  await eventually(async () => (await screen.colour('before', 22, 15))[0]).toBeGreaterThan(50);

  await choose('Volumes or planes', 'As planes');
  await page.getByText('1 object', { exact: true }).waitFor();
  await exported('sections.csv');
  expect(rowsOf('sections.csv').map(({ slice, area_um2 }) => [slice, area_um2])).toEqual([
    [1, 4],
    [2, 4],
    [3, 4],
    [5, 6],
    [6, 6],
  ]);

  await app.answerDialogs(app.path('cells.kernelscope.json'));
  await app.command('file.save-project');
  await page.getByText('Saved cells.kernelscope.json').waitFor();
  const saved = JSON.parse(readFileSync(app.path('cells.kernelscope.json')));
  expect(saved).toMatchObject({ input: { channel: 0 }, planes: true, position: { slice: 6 } });
  await slider('Slice').fill('1');
  expect(await page.title()).not.toMatch(/^●/);
  await app.drop(app.path('cells.kernelscope.json'));
  await eventually(() => slider('Slice').inputValue()).toBe('6');
  expect(await page.getByLabel('Stain to process').inputValue()).toBe('0');
});

test('a project of version 1 shows the page that it names, until the whole file is asked for', async () => {
  writeFileSync(app.path('old.cl'), DOUBLE);
  const project = { version: 1, input: { file: 'cells.ome.tif', page: 5 }, steps: [{ name: 'old', file: 'old.cl' }] };
  writeFileSync(app.path('old.kernelscope.json'), JSON.stringify(project));
  await app.drop(app.path('old.kernelscope.json'));
  await eventually(() => slider('Page').inputValue()).toBe('5');
  await button('Run it').click();
  await shows('after', 'dst');
  await screen.show(CELL_SIZE, 4);
  await screen.hover('before', 1, 1);
  await eventually(() => screen.readout()).toContain('Before 300 After 600');
  expect(await page.title()).not.toMatch(/^●/);
  await button('Take the whole file').click();
  await shows('after', 'DAPI, slice 0');
  await app.command('file.save-project');
  await eventually(() => JSON.parse(readFileSync(app.path('old.kernelscope.json'))).version).toBe(2);
  expect(readFileSync(app.path('old.kernelscope.json'), 'utf8')).not.toMatch(/page/i);
});

test('unnamed axes are asked for, time plays, and means and columns are plotted over it', async () => {
  python(
    'import sys, numpy; numpy.save(sys.argv[1], numpy.arange(10, 130, 10, "u1").repeat(48).reshape(6, 2, 6, 8))',
    app.path('film.npy'),
  );
  await app.drop(app.path('film.npy'));
  await page.getByRole('dialog').getByRole('alert').getByText('tzyx').waitFor();
  await page.getByRole('dialog').getByLabel('Axes').fill('tcyx');
  await button('Open').click();
  await app.setSource(bytewise('src[i] + 1'));
  await screen.press('.', 'Space');
  await page.waitForFunction(() => document.querySelector('[data-side=after] .place')?.textContent.endsWith('time 0'));
  await button('Pause').click();

  async function course() {
    await app.answerDialogs(app.path('course.csv'));
    await button('Save as CSV…').click();
    await eventually(() => existsSync(app.path('course.csv'))).toBe(true);
    const rows = rowsOf('course.csv');
    rmSync(app.path('course.csv'));
    return rows;
  }
  await page.getByRole('tab', { name: 'Measure', exact: true }).click();
  await button('Over time').click();
  expect((await course()).map(({ mean }) => mean)).toEqual([10, 30, 50, 70, 90, 110]);
  await choose('Plot', 'The result’s mean');
  await button('Run All Times').click();
  expect((await course()).map((row) => row.mean_of_result)).toEqual([11, 31, 51, 71, 91, 111]);
  await screen.press('c');
  await page.getByText('Run All Times fills this in.').waitFor();
  await screen.press('c');
  await app.addPass('statistics');
  await choose('Plot', 'max');
  await button('Run All Times').click();
  expect((await course()).map((row) => row.mean_of_max)).toEqual([11, 31, 51, 71, 91, 111, 21, 41, 61, 81, 101, 121]);
});

test('a folder opens, and a long export shows its progress and is cancelled without a trace', async () => {
  await writeImage(
    app.path('long.zarr'),
    hyperstack({ x: 8, y: 8, t: 4 }, ({ t }) => t, 'u8'),
  );
  await startWith(
    'long.zarr',
    kernel('volatile global const uchar *src, global uchar *dst', 'while (src[0] == 2); dst[i] = src[i];'),
  );
  await shows('after', 'time 0');
  await page.getByRole('tab', { name: 'Build' }).click();
  await app.fill('Deadline in seconds', '600');
  await app.answerDialogs(app.path('cancelled.tif'));
  await app.command('file.export');
  await page.getByText(/\d of 4/).waitFor();
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await button('Keep Running').click();
  await button('Cancel the Run over the Whole File').click();
  await page.getByText('was cancelled').waitFor();
  expect(readdirSync(app.folder).filter((name) => name.includes('cancelled'))).toEqual([]);
});

test('on a slide the kernel runs on what is in view, at the finest level', async () => {
  execFileSync('/usr/bin/python3', [`${import.meta.dirname}/../view/slide.py`, app.path('slide.ome.tif'), '9000', '1']);
  await startWith('slide.ome.tif', bytewise('src[i] + 100'));
  await shows('after', '2048×2048');
  await screen.show({ width: 9000, height: 9000 }, 1);
  await screen.press(...Array(30).fill('ArrowRight'));
  screen.centre.x += 30 * 48;
  const level = (5940 / 32 + 3 * (4500 >> 5)) & 31;
  await eventually(() => screen.colour('before', 5940, 4500)).toEqual(grey(level));
  await eventually(() => screen.colour('after', 5940, 4500)).toEqual(grey(level + 100));
});

test('after a crash, the caption names the picture that is still up', async () => {
  const outputs = (body) => kernel('global const uchar *src, global uchar *dst, global uchar *other', body);
  await writeImage(
    app.path('dot.npy'),
    hyperstack({ x: 8, y: 8 }, () => 9, 'u8'),
  );
  await startWith('dot.npy', `// @arg other = output\n// @result dst\n${outputs('dst[i] = 50; other[i] = 200;')}`);
  await eventually(() => app.colour('after')).toEqual(grey(50));
  await app.setSource(`// @arg other = output\n${outputs('for (volatile int k = 0; !k; ); dst[i] = other[i] = 1;')}`);
  await app.command('run.stop');
  await app.until('Failed');
  await choose('Output', 'other');
  await shows('after', 'Last view');
  expect([await screen.caption('after').innerText(), await app.colour('after')]).toEqual([
    expect.stringContaining('dst'),
    grey(50),
  ]);
});
