// The files that the open work reads: nothing that the window writes replaces one, and a change to one is followed.
import { utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readImage, writeImage } from '../../dist/index.js';
import { flat, projectIn } from '../engine/read-files.js';
import { eventually, shareApp } from './shared-app.js';

let app, files;
shareApp((launched) => (app = launched));

const shown = (value) => eventually(() => app.colour('after')).toEqual([value, value, value]);

test('no export or save replaces a file that the work reads', { timeout: 240_000 }, async () => {
  const { page } = app;
  files = await projectIn(app.path('work'));
  await app.answerDialogs(files.at('project'));
  await app.command('file.open-project');
  await eventually(() => page.title()).toContain('add.cl');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await shown(31);
  await app.command('run.profile');
  await page.getByRole('group', { name: 'Times' }).waitFor();

  async function expectRefusal(command, role, path) {
    const before = files.contents(role);
    await app.answerDialogs(path);
    await app.command(command);
    await page.getByText(`Writing ${path} would overwrite`).waitFor();
    expect(files.contents(role), `${command} over the ${role}`).toBe(before);
  }
  const writers = {
    'file.export': 'a.npy',
    'file.export-view': 'a.png',
    'file.export-report': 'a.json',
    'file.save-as': 'a.cl',
  };
  for (const [command, name] of Object.entries(writers)) {
    for (const role of ['input', 'bound', 'source', 'header', 'project'])
      await expectRefusal(command, role, files.linkTo(role, name));
  }
  await expectRefusal('file.save-as', 'project', files.at('project'));
});

test('an input, a bound file and a header that change on disk are read again whole', async () => {
  writeFileSync(files.at('header'), '#define BIAS 2\n');
  await shown(32);
  await writeImage(files.at('bound'), flat(50, 96));
  await writeImage(files.at('input'), flat(100, 96));
  utimesSync(files.at('input'), 1, 1);
  await shown(152);
  expect(await app.colour('before')).toEqual([100, 100, 100]);
  await app.answerDialogs(app.path('result.npy'));
  await app.command('file.export');
  await app.page.getByText('to result.npy').waitFor();
  expect(await readImage(app.path('result.npy'))).toMatchObject(flat(152, 96));
});
