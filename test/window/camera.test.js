import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readImage } from '../../dist/index.js';
import { picture } from '../view/host.js';
import { launchApp, PATIENCE } from './app.js';
import { fakeCamera, recordVideo } from './footage.js';
import { bytewise, kernel, Screen } from './screen.js';

const FOOTAGE = { width: 64, height: 48, frames: 8 };
const lumaAt = (frame, x, y) => 16 + ((23 * frame + 3 * x + x * y) % 220);
const greyAt = (frame, x, y) => Math.round(((lumaAt(frame, x, y) - 16) * 255) / 219);
const frameWithCorner = (level) =>
  Array.from({ length: FOOTAGE.frames }, (_, frame) => greyAt(frame, 0, 0)).indexOf(level);

const MASK = [1, 2, 0, 3, 4, 1, 0, 2, 3];
const CONVOLUTION = kernel(
  'global const uchar *src, global uchar *dst',
  `const int mask[] = {${MASK}};
  int sum = 0;
  for (int k = 0; k < 9; k++) sum += mask[k] * src[clamp(y + k / 3 - 1, 0, height - 1) * width + clamp(x + k % 3 - 1, 0, width - 1)];
  dst[i] = sum / 16;`,
);

function convolved(frame, x, y) {
  const inside = (value, size) => Math.min(Math.max(value, 0), size - 1);
  const tap = (k) =>
    greyAt(frame, inside(x + (k % 3) - 1, FOOTAGE.width), inside(y + Math.floor(k / 3) - 1, FOOTAGE.height));
  return MASK.reduce((sum, weight, k) => sum + weight * tap(k), 0) >> 4;
}

const poll = (read) => expect.poll(read, PATIENCE);
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-footage-'));
let app, page, screen;

beforeAll(async () => {
  app = await launchApp({ args: fakeCamera(join(folder, 'camera.y4m'), FOOTAGE, lumaAt) });
  ({ page } = app);
  screen = new Screen(app);
  await app.until('Up to date');
});

afterAll(async () => {
  const errors = [...app.errors];
  await app.close();
  rmSync(folder, { recursive: true });
  expect(errors).toEqual([]);
});

/** The input's corner, which tells the frame, and one pixel of the result, from the same paint. */
async function glance(x = 20, y = 30) {
  const [[corner], [after]] = await screen.read([
    await screen.spot('before', 0.5, 0.5),
    await screen.spot('after', x + 0.5, y + 0.5),
  ]);
  return { frame: frameWithCorner(corner), after };
}

/** Glances until several frames have gone by. */
async function watch() {
  const seen = [];
  await poll(async () => seen.push(await glance()) && new Set(seen.map(({ frame }) => frame)).size).toBeGreaterThan(3);
  return seen;
}

async function expectStream(expected) {
  await poll(async () => (await watch()).every(({ frame, after }) => after === expected(frame, 20, 30))).toBe(true);
  for (const { frame, after } of await watch()) expect(after).toBe(expected(frame, 20, 30));
}

test('camera frames go through a 3×3 convolution, and both sides show the same frame', async () => {
  await app.setSource(CONVOLUTION);
  await page.getByLabel('Camera or video').click();
  await page.getByRole('menuitemcheckbox').first().click();
  await screen.caption('after').getByText('64×48 grey').waitFor();
  await screen.show(FOOTAGE, 4);
  await expectStream(convolved);
  await page.getByText(/[1-9][\d.]* frames\/s · \d+ dropped/).waitFor();
});

test('a frozen frame is exact in every pixel, and survives a crash', async () => {
  await screen.press('Space');
  await page.getByText('Frozen').waitFor();
  await app.setSource(bytewise('dst[i - 4000000000000L] = 1'));
  await app.until('Failed');
  await app.setSource(CONVOLUTION);
  await app.until('Up to date');
  await app.answerDialogs(app.path('snapshot.npy'));
  await app.command('camera.snapshot');
  await page.getByText(/Saved .*snapshot/).waitFor();
  const { frame } = await glance();
  const expected = picture(64, 48, 1, 'u8', (x, y) => convolved(frame, x, y)).data;
  expect([...readFileSync(app.path('snapshot.npy')).subarray(-expected.length)]).toEqual([...expected]);
  await screen.press('Space');
});

test('Profile freezes the frame that it times', async () => {
  await watch();
  await app.command('run.profile');
  await page.getByText('Frozen').waitFor();
  await page.getByRole('columnheader', { name: 'Median' }).waitFor();
  await screen.press('Space');
});

test('the input keeps moving under a broken or crashing kernel, which is launched once', async () => {
  await app.setSource(bytewise('nonsense'));
  await screen.caption('after').getByText('Stale').waitFor();
  expect((await watch()).at(-1).frame).not.toBe(-1);

  await app.electron.evaluate(({ app }) => app.on('child-process-gone', () => (app.crashes = (app.crashes ?? 0) + 1)));
  const crashes = () => app.electron.evaluate(({ app }) => app.crashes);
  await app.setSource(bytewise('dst[i - 4000000000000L] = 1'));
  await poll(crashes).toBe(1);
  for (let i = 0; i < 3; i++) await watch();
  expect(await crashes()).toBe(1);
  await app.answerDialogs(app.path('stale.png'));
  await app.command('camera.snapshot');
  await page
    .getByRole('status')
    .getByText(/give no result|Nothing was saved/)
    .waitFor();
  expect(existsSync(app.path('stale.png'))).toBe(false);

  await app.setSource(
    `// @arg gain = 1\n${kernel('global const uchar *src, global uchar *dst, int gain', 'dst[i] = src[i] / gain;')}`,
  );
  await app.bind('gain', '3');
  await expectStream((frame, x, y) => Math.floor(greyAt(frame, x, y) / 3));
});

async function saveSequence(name, until) {
  mkdirSync(app.path(name));
  await app.answerDialogs(app.path(name));
  await app.command('camera.sequence');
  await until?.();
  await page.getByText(`frames in ${app.path(name)}`).waitFor();
  const files = readdirSync(app.path(name)).sort();
  expect(files.map((file) => Number(/-(\d{5})\.png$/.exec(file)[1]))).toEqual(files.map((_, i) => i + 1));
  return Promise.all(files.map((file) => readImage(join(app.path(name), file))));
}

test('a numbered sequence holds whole results of the pass and the settings that it began with', async () => {
  await app.setSource(bytewise('src[i]'));
  await app.addPass('new kernel');
  await expectStream((frame, x, y) => 255 - greyAt(frame, x, y));
  const passes = page.getByRole('treeitem');
  await passes.nth(1).click();
  await expectStream(greyAt);
  const count = async () => Number(/\d+/.exec(await page.getByText(/Saving: \d/).innerText()));
  const goOn = async () => poll(count).toBeGreaterThan((await count()) + 3);
  const saved = await saveSequence('camera', async () => {
    await count();
    await app.setSource(bytewise('src[i] / 2'));
    await goOn();
    await passes.last().click();
    await goOn();
    await app.command('camera.sequence');
  });
  await app.command('passes.remove');
  await app.setSource(bytewise('src[i]'));
  for (const { data } of saved) {
    expect([...data]).toEqual([...picture(64, 48, 1, 'u8', (x, y) => greyAt(frameWithCorner(data[0]), x, y)).data]);
  }
});

test('a file that does not play says so, and the camera goes on', async () => {
  writeFileSync(app.path('broken.mp4'), 'not a video');
  await app.drop(app.path('broken.mp4'));
  await page.getByRole('alert').getByText('broken.mp4 cannot be played').waitFor();
  await expectStream(greyAt);
});

test('a video waits on its first frame, saves every frame, seeks, plays to its end and steps both ways', async () => {
  await app.command('camera.close');
  const levels = [40, 80, 120, 160, 200];
  recordVideo(app.path('steps.webm'), FOOTAGE, levels);
  await app.setSource(bytewise('255 - src[i]'));
  await app.drop(app.path('steps.webm'));
  // The codec moves a level by a little.
  const levelOf = (result) => 40 * Math.round((255 - result) / 40);
  const shown = () => poll(async () => levelOf((await glance()).after));
  await shown().toBe(40);
  expect((await saveSequence('video')).map(({ data }) => levelOf(data[0]))).toEqual(levels);
  await page.getByLabel('Position').press('Home');
  await shown().toBe(40);
  await screen.press('Space');
  await shown().toBe(200);
  await page.getByText('Frozen').waitFor();
  expect((await saveSequence('ended')).map(({ data }) => levelOf(data[0]))).toEqual(levels);
  await screen.press(',', ',');
  await shown().toBe(120);
  await screen.press('.');
  await shown().toBe(160);

  await screen.open(picture(4, 4, 1, 'u8', () => 0));
  await page.getByLabel('Playback').waitFor({ state: 'detached' });
});

test('a refused camera says so', async () => {
  await app.electron.evaluate(({ session }) =>
    session.defaultSession.setPermissionRequestHandler((_, __, answer) => answer(false)),
  );
  await app.command('camera.start');
  await page.getByRole('alert').getByText('does not let Kernelscope use the camera').waitFor();
});

test('a missing camera says so', async () => {
  const bare = await launchApp({ args: ['--use-fake-device-for-media-stream=device-count=0'] });
  try {
    await bare.command('camera.start');
    await poll(() => bare.page.locator('.notices').innerText()).toContain('No camera was found');
  } finally {
    await bare.close();
  }
});
