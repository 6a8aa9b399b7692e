import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readImage, writeImage } from '../../main/images/index.js';
import { ADD_ONE, stack } from '../batch/folders.js';
import { picture } from '../engine/engine.js';
import { eventually, shareApp } from './shared-app.js';

let app;
shareApp((launched) => (app = launched));

const put = (name, value) => writeImage(app.path(`in/${name}`), picture(2, 2, { valueAt: (x) => value + x }));
const press = (name) => app.page.getByRole('button', { name }).click();
const status = () => app.page.getByRole('status', { name: 'Batch' }).textContent();
const findings = () => app.page.getByRole('list', { name: 'Findings' }).textContent();

test('a batch is refused, cancelled and resumed in its dialog', async () => {
  const { page } = app;
  await Promise.all([put('a.png', 1), put('c.png', 99), put('d.png', 7)]);
  writeFileSync(app.path('in/b <i>.png'), 'no picture');
  mkdirSync(app.path('out'));
  writeFileSync(app.path('out/a.png'), 'drawn by hand');
  await app.setSource(ADD_ONE);
  await page.getByRole('tab', { name: 'Build' }).click();
  await app.fill('Deadline in seconds', '600');
  await app.command('run.batch');
  await app.answerDialogs(app.path('in'));
  await press('Choose the input folder');
  await page.getByRole('checkbox', { name: 'sums' }).check();
  await app.answerDialogs(app.path('out'));
  await press('Choose the output folder');

  await page.getByRole('textbox', { name: 'File for dst' }).fill('../elsewhere/{name}.png');
  await press('Start');
  await eventually(findings).toContain('outside the output folder');
  expect(existsSync(app.path('elsewhere'))).toBe(false);

  await page.getByRole('textbox', { name: 'File for dst' }).fill('{name}.png');
  await press('Start');
  await eventually(findings).toContain('a.png is in the way');
  await press('Keep Them');
  expect(readFileSync(app.path('out/a.png'), 'utf8')).toBe('drawn by hand');
  await press('Start');
  await press('Replace');
  await eventually(status).toContain('1 of 4 done, 1 failed');
  expect(await findings()).toContain('b <i>.png');
  await press('Hide');
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await press('Keep Running');
  await press(/Batch:/);
  await press('Cancel Batch');
  await eventually(status).toContain('Cancelled: 1 of 4 done');

  await put('c.png', 3);
  await press('Resume…');
  await press('Start');
  await eventually(status).toBe('2 of 4 done, 1 skipped, 1 failed');
  await page.getByRole('button', { name: 'Done', exact: true }).waitFor();
  expect(readdirSync(app.path('out')).sort()).toEqual(['.kernelscope', 'a.png', 'c.png', 'd.png', 'sums.csv']);
  expect([...(await readImage(app.path('out/d.png'))).data]).toEqual([8, 9, 8, 9]);
  expect(readFileSync(app.path('out/sums.csv'), 'utf8').match(/\d+$/gm).join()).toBe('4,6,4,14,4,30');

  await press('Resume…');
  await page.keyboard.press('Escape');
  await app.command('run.batch');
  expect(await page.getByRole('checkbox', { name: /^Skip/ }).isChecked()).toBe(false);
  writeFileSync(app.path('in/s.tif'), stack(1, 2, 3, 4, 5, 6));
  await page.getByRole('textbox', { name: 'Only files like' }).fill('*.tif');
  await page.getByRole('textbox', { name: 'File for dst' }).fill('{name}.tif');
  await press('Start');
  await eventually(status).toBe('1 of 1 done');
  expect(await readImage(app.path('out/s.tif'), { page: 2 })).toMatchObject({ data: Uint16Array.of(6, 7) });
});
