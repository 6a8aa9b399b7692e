// What goes wrong around the window, and changes that are made while it runs.
import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { pointKernel } from '../window/samples.js';
import { eventually, shareApp, startOver } from '../window/shared-app.js';
import { chooseItem, editLive, leftAfter, processesOf, showsAfter } from './trials.js';

let app, page;
shareApp((launched) => ({ page } = app = launched), {
  args: ['--use-fake-device-for-media-stream=device-count=2'],
  env: { POCL_DEVICES: 'pthread basic' },
});

const STUCK = `// @arg stuck = 0\n${pointKernel('p.x = 5; while (stuck && ((volatile global uchar *)src)[0]);', 'int stuck')}`;
const pidsOf = async (role) => (await processesOf(app)).filter((each) => role.test(each.role)).map(({ pid }) => pid);

async function getStuck() {
  await startOver(app, STUCK);
  await showsAfter(app, [5, 20, 30]);
  await app.bind('stuck', '1');
  await app.until('Running…');
}

test('the device is switched between edits and under a slider, without a restart', async () => {
  const hosts = await pidsOf(/ host$/);
  for (const device of [1, 0]) {
    await editLive(app, 50 * device);
    await page.getByRole('slider', { name: 'red' }).press('End');
    await chooseItem(app, 'Device', device);
    await app.until('Up to date');
    await showsAfter(app, [255, 50 * device, 30]);
  }
  expect(await pidsOf(/ host$/)).toEqual(hosts);
});

test('the camera and the device are switched while frames flow', async () => {
  const frame = () => page.getByRole('img', { name: 'Before and after' }).evaluate((canvas) => canvas.toDataURL());
  await startOver(app, pointKernel('p.xyz = (uchar3)(width / 10, 2, 3);'));
  await app.command('camera.start');
  for (const [menu, item] of [
    ['Device', 1],
    ['Camera or video', 1],
    ['Device', 0],
    ['Camera or video', 0],
  ]) {
    await chooseItem(app, menu, item);
    await eventually(async () => (await app.colour('after')).slice(1)).toEqual([2, 3]);
    const shown = await frame();
    await eventually(async () => (await frame()) !== shown).toBe(true);
  }
  expect(await page.locator('.notices').innerText()).toBe('');
  await app.command('camera.close');
});

test('a host that is killed in mid-run costs one error, and one that is killed at rest costs none', async () => {
  await getStuck();
  process.kill((await pidsOf(/ host$/))[0], 'SIGKILL');
  await app.until('Failed');
  expect(await page.getByRole('list', { name: 'Problems' }).getByRole('listitem').count()).toBe(1);
  await app.bind('stuck', '0');
  await app.until('Up to date');
  process.kill((await pidsOf(/ host$/))[0], 'SIGKILL');
  await app.setSource(pointKernel('p.x = 6;'));
  await showsAfter(app, [6, 20, 30]);
});

test('a page that is killed in mid-run comes back with its unsaved source, and a killed app leaves no process', async () => {
  await getStuck();
  await eventually(() => readFile(app.path('profile/session-1.json'), 'utf8')).toContain('while (stuck');
  const [before] = await pidsOf(/^Tab$/);
  process.kill(before, 'SIGKILL');
  // Playwright cannot drive a page that has crashed, so the main process asks the new one.
  const editorText = () =>
    app.electron.evaluate(async ({ BrowserWindow }, dead) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      if ([0, dead].includes(webContents.getOSProcessId()) || webContents.isLoading()) return '';
      return webContents.executeJavaScript(`document.querySelector('.view-lines')?.textContent ?? ''`);
    }, before);
  await eventually(editorText).toMatch(/@arg\sstuck/);
  expect(await leftAfter(app, () => app.process.kill('SIGKILL'))).toEqual([]);
});
