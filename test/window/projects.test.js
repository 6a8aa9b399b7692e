import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { electronArguments, electronPath } from '../../scripts/electron.js';
import { launchApp } from './app.js';
import { flatPicture, pointKernel } from './samples.js';
import { eventually, INPUT_COLOUR, startOver } from './shared-app.js';

let app;
beforeAll(async () => {
  app = await launchApp();
  await app.until('Up to date');
});
afterAll(() => app?.close());

const execute = promisify(execFile);
const shown = (side) => eventually(() => app.colour(side));
const button = (name) => app.page.getByRole('button', { name, exact: true });
const alert = (text) => app.page.getByRole('alert').filter({ hasText: text });
const json = (name) => JSON.parse(readFileSync(app.path(name), 'utf8'));

async function restart(end, meanwhile) {
  expect(app.errors).toEqual([]);
  await Promise.all([once(app.process, 'exit'), end()]);
  meanwhile?.();
  app = await launchApp({ folder: app.folder, size: null });
}

async function exported(name) {
  await app.answerDialogs(app.path(name));
  await app.command('file.export');
  await app.page.getByText(`to ${name}`).waitFor();
  return readFileSync(app.path(name));
}

test('a pipeline of three passes gives the same bytes after a restart, and on the command line', async () => {
  await startOver(app, pointKernel('p.x = x * scale + y; p.y += gone;', 'int scale, int gone'));
  await app.bind('scale', '3');
  await app.bind('gone', '1');
  // The window passes over `gone` and guesses `lift`. The command line would refuse both.
  await app.setSource(pointKernel('p.x = x * scale + y; p.y += lift;', 'int scale, int lift'));
  await app.addPass('gaussian');
  await app.bind('sigma', '1.5');
  await app.addPass('new kernel');
  await app.setSource(pointKernel('p.z = 200;'));
  await eventually(async () => (await app.colour('after'))[2]).toBe(200);
  const first = await exported('first.npy');

  mkdirSync(app.path('study'));
  writeFileSync(app.path('study/untitled.cl'), 'another kernel');
  await app.answerDialogs(app.path('study/cells'));
  await app.command('file.save-project');
  await eventually(() => app.page.title()).toMatch(/^\w+\.cl — cells — /);
  expect(json('study/cells.kernelscope.json')).toMatchObject({
    version: 2,
    input: { file: '../flat.npy' },
    steps: [{ file: 'untitled-2.cl' }, { library: 'gaussian', bindings: { sigma: '1.5' } }, { file: 'untitled2.cl' }],
  });
  expect(readFileSync(app.path('study/untitled.cl'), 'utf8')).toBe('another kernel');

  const sash = () => app.page.getByRole('separator', { name: 'Resize the source' });
  await sash().press('ArrowLeft');
  const layout = async () => [await app.page.evaluate(() => innerWidth), await sash().getAttribute('aria-valuenow')];
  const before = await layout();
  await restart(() => app.electron.evaluate(({ app }) => app.quit()));
  await app.page.getByText('This project has not run yet').waitFor();
  await app.until('Not run');
  expect(await layout()).toEqual(before);
  await button('Run').click();
  expect((await exported('second.npy')).equals(first)).toBe(true);

  await execute('node', ['dist/cli.js', 'run', app.path('study/cells.kernelscope.json'), '-o', app.path('cli.npy')]);
  expect(readFileSync(app.path('cli.npy')).equals(first)).toBe(true);

  await startOver(app);
  await app.command('file.recent-1');
  await eventually(() => app.page.title()).toContain('cells');
}, 300_000);

test('after a kill in mid-edit the text and the passes are back, unsaved and not run', async () => {
  await startOver(app, pointKernel('p.x = red;', 'int red'));
  await app.bind('red', '99');
  await app.addPass('new kernel');
  await app.page.getByRole('textbox', { name: 'Kernel source' }).press('ControlOrMeta+End');
  await app.page.keyboard.type('// half a thou');
  await eventually(() => readFileSync(app.path('profile/session-1.json'), 'utf8')).toContain('half a thou');
  await restart(() => app.process.kill('SIGKILL'));

  await eventually(() => app.source()).toContain('// half a thou');
  await app.until('Not run');
  expect(await app.page.title()).toMatch(/^●/);
  await button('Run it').click();
  await shown('after').toEqual([156, 235, 225]);
});

test('each saved tab has its bindings and definitions after a kill, whatever its name ends in', async () => {
  await startOver(app);
  const reds = { 'filter.cu': 11, 'other.cl': 22 };
  for (const [name, red] of Object.entries(reds)) {
    writeFileSync(app.path(name), pointKernel('p.x = red; p.y = GREEN;', 'int red'));
    await app.drop(app.path(name));
    await app.page.getByRole('tab', { name, selected: true }).waitFor();
    await app.command('view.build');
    await app.fill('New definition', `GREEN=${red + 1}`);
    await app.command('view.arguments');
    await app.bind('red', String(red));
  }
  await eventually(() => readFileSync(app.path('profile/session-1.json'), 'utf8')).toContain('"red":"22"');
  await restart(() => app.process.kill('SIGKILL'));

  for (const [name, red] of Object.entries(reds)) {
    await app.page.getByRole('tab', { name }).click();
    await button('Run it').click();
    await shown('after').toEqual([red, red + 1, 30]);
  }
});

// The file is never edited: a new version of the format adds a folder.
test('unsaved work of version 1 comes back whole', async () => {
  const text = readFileSync(new URL('version-1/session-1.json', import.meta.url), 'utf8');
  const session = text.replaceAll('/study/', app.path('old/'));
  const { documents, project } = JSON.parse(session).recovery;
  mkdirSync(app.path('old'));
  for (const { path, savedText } of documents) if (path) writeFileSync(path, savedText);
  writeFileSync(project.path, project.diskText);
  flatPicture(app.path('old/flat.npy'), INPUT_COLOUR);
  await restart(
    () => app.process.kill('SIGKILL'),
    () => writeFileSync(app.path('profile/session-1.json'), session),
  );

  await button('Run it').click();
  await shown('after').toEqual([40, 2, 103]);
  await app.command('file.save-project');
  await eventually(() => app.page.title()).toBe('untitled.cl — study — Kernelscope');
  expect(json('old/study.kernelscope.json')).toEqual({
    version: 2,
    input: { file: 'flat.npy', page: 0 },
    firstPage: true,
    timeoutSeconds: 30,
    steps: [
      { name: 'paint', file: 'paint.cl', bindings: { red: '40' }, defines: { GREEN: '2' } },
      { name: 'blur', library: 'gaussian', enabled: false, bindings: { sigma: '1.5' } },
      { name: 'untitled', file: 'untitled.cl' },
    ],
  });
  expect(readFileSync(app.path('old/paint.cl'), 'utf8')).toMatch(/\/\/ not saved$/);
});

test('a newer or invalid project is refused with its place, and is never overwritten', async () => {
  await startOver(app);
  for (const [name, text, told] of [
    ['newer.json', '{\n"version": 99}', /line 2, its format version is 99/],
    ['invalid.json', '{"version": 1,\n\n"steps": [{"name": "a"}]}', /line 3, steps\[0\] needs either/],
  ]) {
    writeFileSync(app.path(name), text);
    await app.drop(app.path(name));
    await alert(told).getByLabel('Dismiss').click();
    await app.answerDialogs(app.path(name));
    await app.command('file.save-project-as');
    await alert('was not saved').getByLabel('Dismiss').click();
    expect(readFileSync(app.path(name), 'utf8')).toBe(text);
  }
  expect(await app.colour('before')).toEqual(INPUT_COLOUR);
});

test('a project opens without its picture, device or kernel, and others can be chosen', async () => {
  await startOver(app);
  const steps = [{ name: 'paint', file: 'moved.cl', bindings: { red: '4' } }];
  const project = { version: 1, input: { file: 'lost.png' }, device: 'Imaginary 9000', steps };
  writeFileSync(app.path('far.json'), JSON.stringify(project));
  await app.drop(app.path('far.json'));
  await alert('Imaginary 9000').waitFor();
  expect(await app.page.title()).not.toContain('●');

  writeFileSync(app.path('here.cl'), pointKernel('p.x = red;', 'int red'));
  await app.answerDialogs(app.path('here.cl'));
  await alert('moved.cl').getByRole('button').click();
  await app.page.getByRole('tab', { name: 'here.cl' }).waitFor();
  await app.answerDialogs(flatPicture(app.path('found.npy'), [1, 2, 3]));
  await alert('lost.png').getByRole('button').click();
  await button('Another device').click();
  await app.page.getByRole('menuitemcheckbox', { checked: true }).click();
  await button('Run').click();
  await shown('after').toEqual([4, 2, 3]);
  expect(await app.page.getByRole('alert').filter({ hasText: /\S/ }).count()).toBe(0);

  await app.page.getByLabel('Offset size').fill('0, 0');
  await app.page.keyboard.press('ControlOrMeta+S');
  await eventually(() => json('far.json').input).toEqual({ file: 'found.npy' });
  const saved = json('far.json');
  expect(saved.steps).toEqual([{ ...steps[0], file: 'here.cl', launch: { offset: '0, 0' } }]);
  expect(saved.device).toBe(await button('Device').innerText());
  expect(existsSync(app.path('moved.cl'))).toBe(false);

  writeFileSync(app.path('far.json'), JSON.stringify(saved).replace('"4"', '"8"'));
  await button('Run it').click();
  await shown('after').toEqual([8, 2, 3]);
});

test('a second start hands its files to the open window', async () => {
  await startOver(app);
  writeFileSync(app.path('handed.cl'), pointKernel(''));
  await execute(electronPath(), electronArguments([`--user-data-dir=${app.path('profile')}`, app.path('handed.cl')]));
  await app.page.getByRole('tab', { name: 'handed.cl' }).waitFor();
  await app.until('Not run');
});
