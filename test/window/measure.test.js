import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { picture } from '../view/host.js';
import { launchApp, PATIENCE } from './app.js';
import { kernel, Screen } from './screen.js';

const STEPS = picture(20, 10, 1, 'u16', (x) => 100 * x);
let app, page, screen;
let exports = 0;

beforeAll(async () => {
  app = await launchApp();
  ({ page } = app);
  screen = new Screen(app);
  await app.until('Up to date');
  await screen.open(STEPS);
  await app.setSource(kernel('global const ushort *src, global float *dst', 'dst[i] = i ? src[i] * 0.25f : NAN;'));
  await page.getByRole('tab', { name: 'Measure' }).click();
  await screen.show(STEPS, 16);
});

afterAll(async () => {
  const errors = [...app.errors];
  await app.close();
  expect(errors).toEqual([]);
});

const figures = (side) => expect.poll(() => page.locator(`tbody[data-side=${side}] td`).allInnerTexts(), PATIENCE);

async function exported(sheet) {
  const path = app.path(`${++exports}.csv`);
  await app.answerDialogs(path);
  await page.getByLabel('Export measurements').click();
  await page.getByRole('menuitem', { name: sheet }).click();
  await page.getByText(`Saved ${path}`).waitFor();
  return readFileSync(path, 'utf8').replaceAll(`${app.folder}/`, '').trim().split('\n');
}

test('the whole picture is measured before and after, with NaN counted apart', async () => {
  // Twenty equal steps of 100 deviate by 100 × √((20² − 1) / 12).
  await figures('Before').toEqual(['200', '0', '1900', '950', '576.63', '0', '0']);
  await figures('After').toEqual(['199', '0', '475', '238.69', '143.53', '1', '0']);
  await page.getByLabel('After histogram').locator('canvas').waitFor();
});

test('a dragged region is measured and exported', async () => {
  await screen.press('r');
  await screen.drag('after', [2, 1], [3, 5]);
  await page.getByText('Region 2×5 at (2, 1)').waitFor();
  await figures('After').toEqual(['10', '50', '75', '62.5', '12.5']);
  expect(await exported('Statistics')).toEqual([
    'side,channel,count,min,max,mean,deviation,nan,infinite,file,page,output,region_x,region_y,region_width,region_height',
    'before,Y,10,200,300,250,50,0,0,input.npy,0,,2,1,2,5',
    'after,Y,10,50,75,62.5,12.5,0,0,input.npy,0,dst,2,1,2,5',
  ]);
  const filled = (await exported('Histogram')).flatMap((line) => /^before.*[^0](?=,input)/.exec(line) ?? []);
  expect(filled).toEqual(['before,Y,200,201,5', 'before,Y,300,301,5']);
});

test('a dragged line gives a profile', async () => {
  await screen.press('l');
  await screen.drag('before', [6, 2], [4, 2]);
  for (const side of ['Before', 'After']) await page.getByLabel(`${side} profile`).locator('canvas').waitFor();
  expect(await exported('Line profile')).toEqual([
    'side,channel,distance,x,y,value,file,page,output',
    ...['before,Y,0,6,2,600', 'before,Y,1,5,2,500', 'before,Y,2,4,2,400'].map((row) => `${row},input.npy,0,`),
    ...['after,Y,0,6,2,150', 'after,Y,1,5,2,125', 'after,Y,2,4,2,100'].map((row) => `${row},input.npy,0,dst`),
  ]);
});

test('a table is of one slice and one kernel, and says which', async () => {
  const name = 'day 1, "wet".tif';
  const writeStack = (level) =>
    execFileSync('/usr/bin/python3', [
      '-c',
      `import cv2, numpy, sys; cv2.imwritemulti(sys.argv[1], [numpy.full((4, 6), ${level} * n, "u2") for n in (1, 2)])`,
      app.path(name),
    ]);
  const means = async () =>
    parse((await exported('Statistics')).join('\n'), { columns: true }).map((row) => [row.file, row.slice, row.mean]);
  writeStack(100);
  await app.drop(app.path(name));
  await figures('After').toContain('25');
  writeStack(400);
  await figures('Before').toContain('400');

  await app.command('run.live');
  await page.getByLabel('Slice', { exact: true }).fill('1');
  await figures('Before').toContain('800');
  await page.getByText('After is stale').waitFor();
  await app.setSource(kernel('global const ushort *src, global float *dst', 'dst[i] = -src[i];'));
  expect(await means()).toEqual([
    [name, '1', '800'],
    [name, '1', '-800'],
  ]);
  await app.setSource('kernel void broken(');
  expect(await means()).toEqual([[name, '1', '800']]);
});
