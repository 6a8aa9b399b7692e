import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../stress/processes.js';
import { launchApp } from './app.js';
import { flatPicture, pointKernel } from './samples.js';
import { eventually } from './shared-app.js';

const folder = mkdtempSync(join(tmpdir(), 'kernelscope-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function launch(options) {
  const app = await launchApp(options);
  onTestFinished(() => app.close());
  return app;
}

test('without an OpenCL driver the window says what to install', async () => {
  const { page } = await launch({ env: { OCL_ICD_VENDORS: mkdtempSync(join(folder, 'no-drivers-')) } });
  expect(await page.getByRole('main').getByRole('alert').innerText()).toMatch(/needs an OpenCL driver[^]*pocl/i);
  expect(await page.getByRole('button', { name: 'Run', exact: true }).isDisabled()).toBe(true);
});

test.each([
  ['quits', (app) => app.electron.close()],
  ['is killed', (app) => app.process.kill('SIGKILL')],
])('files on the command line open, and a host stuck in their kernel ends when the app %s', async (_, end) => {
  const kernel = join(folder, 'my kernel.cl');
  const body = 'p.x = 5; while (((volatile global uchar *)src)[0] == stuck_at);';
  writeFileSync(kernel, `// @arg stuck_at = 0\n${pointKernel(body, 'int stuck_at')}`);
  const app = await launch({ args: [kernel, flatPicture(join(folder, 'flat.npy'), [1, 2, 3])] });
  await app.until('Not run');
  await app.page.getByRole('button', { name: 'Run it' }).click();
  await eventually(() => app.colour('after')).toEqual([5, 2, 3]);

  await app.bind('stuck_at', '1');
  await app.until('Running…');
  const hosts = await app.electron.evaluate(({ app }) =>
    app.getAppMetrics().flatMap(({ name, pid }) => (name?.endsWith(' host') ? [pid] : [])),
  );
  expect(hosts.filter(isAlive)).not.toEqual([]);
  await end(app);
  await eventually(() => hosts.filter(isAlive)).toEqual([]);
});

test('a reloaded page gets its pictures again', async () => {
  const app = await launch({ args: [flatPicture(join(folder, 'flat.npy'), [1, 2, 3])] });
  await app.until('Up to date');
  await app.page.reload();
  await eventually(() => app.colour('before')).toEqual([1, 2, 3]);
});

test("the page's script is Latin-1, which Chromium keeps in half the memory", () => {
  // The bundler escapes other characters everywhere but in regular expressions and raw strings.
  expect(readFileSync('dist/renderer/main.js', 'utf8').match(/[\u0100-\uffff].{0,20}/g)).toBeNull();
});
