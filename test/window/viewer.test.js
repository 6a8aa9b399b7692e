import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { colourAt, MASK_COLOUR, NON_FINITE } from '../../common/view/colour-maps.ts';
import { readImage } from '../../dist/index.js';
import { picture } from '../view/host.js';
import { launchApp, PATIENCE } from './app.js';
import { bytewise, grey, kernel, Screen } from './screen.js';

const levelAt = (x, y) => 10 * x + y;
const RAMP = picture(24, 16, 1, 'u8', levelAt);
const poll = (read) => expect.poll(read, PATIENCE);
let app, page, screen;

beforeAll(async () => {
  // A screen with two device pixels to the CSS pixel shows any mix-up of the two.
  app = await launchApp({ args: ['--force-device-scale-factor=2'], size: [1200, 680] });
  ({ page } = app);
  screen = new Screen(app);
  await app.until('Up to date');
});

afterAll(async () => {
  const errors = [...app.errors];
  await app.close();
  expect(errors).toEqual([]);
});

beforeEach(async () => {
  // A difference has no before side, whose caption tells that a picture is open.
  await screen.press('s');
  await screen.open(RAMP);
  await app.setSource(bytewise('255 - src[i]'));
  await screen.press('Escape', 's');
  await screen.show(RAMP, 16);
  await poll(() => screen.colour('after', 3, 2)).toEqual(grey(223));
});

async function display(change) {
  await page.getByRole('button', { name: 'Display' }).click();
  await change(page.getByRole('dialog'));
  await page.keyboard.press('Escape');
}

/** `at` reads the saved picture at a point of the window. */
async function exportView(name) {
  await app.answerDialogs(app.path(name));
  await app.command('file.export-view');
  await page.getByText(`Saved ${app.path(name)}`).waitFor();
  const box = await page.locator('.viewer-body').boundingBox();
  const { width, data } = await readImage(app.path(name));
  const index = (x, y) => 3 * (Math.floor(2 * (y - box.y)) * width + Math.floor(2 * (x - box.x)));
  const at = (x, y) => [...data.subarray(index(x, y), index(x, y) + 3)];
  const isInked = ({ x, y, width, height }) =>
    Array.from({ length: 2 * width }, (_, i) => at(x + i / 2, y + height / 2)[2]).some((blue) => blue < 120);
  return { at, isInked };
}

const resetDisplay = () => display((settings) => settings.getByRole('button', { name: 'Reset' }).click());

test('both sides show sharp pixels, and their exact values under the cursor', async () => {
  const edge = await screen.colours('before', [3.4, 2], [3.6, 2], [23, 15]);
  expect(edge).toEqual([32, 42, 245].map(grey));
  await app.setSource(kernel('global const uchar *src, global float *dst', 'dst[i] = src[i] * 0.5f + 0.1f;'));
  await screen.hover('after', 7, 5);
  await poll(() => screen.readout()).toBe('x 7 y 5 Before 75 After 37.6');
});

test('a drag, the wheel and the keys move both sides together', async () => {
  await screen.drag('before', [4, 4], [9, 6]);
  await poll(() => screen.colour('after', 9, 6)).toEqual(grey(255 - 44));
  await screen.hover('after', 9, 6);
  await page.mouse.wheel(0, -600);
  await poll(() => page.getByRole('button', { name: 'Zoom' }).innerText()).toBe('3200%');
  await poll(() => screen.readout()).toBe('x 4 y 4 Before 44 After 211');
  await screen.show(RAMP, 16);
  await screen.press('Shift+ArrowRight', 'Shift+ArrowDown');
  await poll(() => screen.colour('before', 3, 2)).toEqual(grey(43));
});

test('wipe, flip and difference', async () => {
  await screen.press('w');
  await poll(() => screen.colours('after', [11, 1], [14, 1])).toEqual([111, 255 - 141].map(grey));
  await screen.drag('after', [11.5, 1], [20, 1]);
  await poll(() => screen.colours('after', [14, 1], [22, 1])).toEqual([141, 255 - 221].map(grey));
  await screen.press('f');
  await poll(() => screen.colour('after', 3, 2)).toEqual(grey(223));
  await screen.press('f');
  await poll(() => screen.colour('before', 3, 2)).toEqual(grey(32));

  await app.setSource(bytewise('src[i] + (x == 2) * 4 - (x == 5) * 4'));
  await screen.press('d');
  const levels = [255, 0, 128].map((level) => colourAt('diverging', level));
  await poll(() => screen.colours('difference', [2, 3], [5, 3], [9, 3])).toEqual(levels);
});

test('a crash leaves the last view up, marked stale, and a pinned result outlives it', async () => {
  await screen.press('p');
  await screen.caption('before').getByText('Pinned').waitFor();
  await app.setSource(bytewise('dst[i - 4000000000000L] = 1'));
  await screen.caption('after').getByText('Stale').waitFor();
  await screen.show(RAMP, 8);
  await poll(() => screen.colour('after', 3, 2)).toEqual(grey(223));
  await screen.hover('before', 3, 2);
  await app.until('Failed');
  await poll(() => screen.readout()).toBe('x 3 y 2 Pinned 223');

  await app.setSource(bytewise('~src[i]'));
  await screen.press('d');
  await screen.caption('difference').getByText('Identical').waitFor();
  await screen.press('p');
  await screen.caption('difference').getByText('input.npy').waitFor();
});

test('range, colour map, NaN and the exported view', async () => {
  await app.setSource(kernel('global const uchar *src, global float *dst', 'dst[i] = x ? (x - 12) * 1000.0f : NAN;'));
  await poll(() => screen.colours('after', [0, 0], [1, 0], [23, 0])).toEqual([
    NON_FINITE.nan.colour,
    grey(0),
    grey(255),
  ]);
  await display(async (settings) => {
    const after = settings.getByRole('group', { name: 'After' });
    await after.getByLabel('Low').fill('0');
    await after.getByLabel('High').fill('5000');
    await after.getByLabel('ember').click();
  });
  await poll(() => screen.colour('after', 13, 0)).toEqual(colourAt('ember', 51));

  const exported = await exportView('view.png');
  expect(exported.at(...(await screen.spot('after', 13.5, 0.5)))).toEqual(colourAt('ember', 51));

  await screen.press('p');
  await screen.caption('before').getByText('Pinned').waitFor();
  await screen.open(RAMP, 'another.npy');
  await poll(() => screen.colour('after', 12, 0)).toEqual(colourAt('ember', 128));
  await resetDisplay();
});

test('a picked object is followed through a re-run or let go, and an exported view has its table and marks', async () => {
  await app.setSource(`// @arg first = 0
    // @arg out = output(4)
    // @global 4
    typedef struct { int label, bbox_x, bbox_y, bbox_width, bbox_height; } Row;
    kernel void list(global Row *out, int first) {
      int i = get_global_id(0);
      out[i] = (Row){i + 1, 3 * (first + i), 2, 2, 2};
    }`);
  const picked = page.locator('tr[aria-current=true]');
  await page.getByLabel('Values of the output').getByRole('cell', { name: '6' }).click();
  await app.bind('first', '1');
  await poll(() => picked.allInnerTexts()).toEqual(['2\t6\t2\t2\t2']);
  await app.bind('first', '3');
  await page.getByRole('cell', { name: '18' }).waitFor();
  expect(await picked.count()).toBe(0);

  await app.setSource('kernel void broken(');
  const exported = await exportView('table.png');
  for (const part of [page.locator('.table-view').getByText('Stale'), page.getByRole('cell', { name: '18' })]) {
    expect(exported.isInked(await part.boundingBox())).toBe(true);
  }
});

test('long captions keep apart, and keep their Stale mark', async () => {
  await screen.open(RAMP, `${'a long name '.repeat(12)}.npy`);
  await app.until('Up to date');
  await app.setSource('kernel void broken(');
  for (const mode of ['s', 'w']) {
    await screen.press(mode);
    const exported = await exportView(`captions-${mode}.png`);
    const parts = [screen.caption('before'), screen.caption('after'), screen.caption('after').getByText('Stale')];
    const [before, after, mark] = await Promise.all(parts.map((part) => part.boundingBox()));
    expect(before.x + before.width <= after.x || before.y + before.height <= after.y).toBe(true);
    expect(exported.isInked(mark)).toBe(true);
  }
});

test('alpha shows a checkerboard unless it is all zero, and one channel can be chosen', async () => {
  await screen.open(
    picture(24, 16, 4, 'u8', (x, _, c) => [200, 100, 50, x < 12 ? 0 : 255][c]),
    'clear.npy',
  );
  await app.setSource(kernel('global const uchar4 *src, global uchar4 *dst', 'dst[i] = (uchar4)(src[i].xyz, 0);'));
  await screen.caption('after').getByText('Alpha is all 0').waitFor();
  await poll(() => screen.colour('after', 3, 2)).toEqual([200, 100, 50]);
  expect((await screen.colours('before', [3, 2], [4, 2])).sort()).toEqual([204, 255].map(grey));
  await page.getByLabel('Channel').selectOption('Green');
  await poll(() => screen.colour('before', 3, 2)).toEqual(grey(100));
  await page.getByLabel('Channel').selectOption('All');
});

test('values are printed in the pixels at high zoom', async () => {
  await app.setSource(bytewise('0'));
  const brightest = async () => {
    const across = Array.from({ length: 40 }, (_, i) => [11.8 + i / 100, 8]);
    return Math.max(...(await screen.colours('after', ...across)).flat());
  };
  await poll(brightest).toBe(0);
  await screen.show(RAMP, 128);
  await poll(brightest).toBeGreaterThan(150);
});

test('any output can be shown, or laid over the input', async () => {
  const outputs = 'global const uchar *src, global uchar *dst, global uchar *out_mask';
  await app.setSource(kernel(outputs, 'dst[i] = 9; out_mask[i] = x == 3 ? 77 : 0;'));
  await page.getByRole('combobox', { name: 'Output' }).selectOption('out_mask');
  await poll(() => screen.colour('after', 3, 2)).toEqual(grey(77));
  await display(async (settings) => {
    await settings.getByLabel('Overlay', { exact: true }).selectOption('out_mask');
    await settings.getByLabel('Overlay opacity').fill('1');
  });
  await poll(() => screen.colours('before', [3, 2], [4, 2])).toEqual([MASK_COLOUR, grey(42)]);
  await resetDisplay();
});

test('a smaller output is scaled onto its input', async () => {
  await app.setSource(`// @arg dst = output(width / 2, height / 2)
    // @global width / 2, height / 2
    ${kernel('global const uchar *src, global uchar *dst', 'dst[y * (width / 2) + x] = src[2 * i];')}`);
  await screen.hover('after', 7, 5);
  await poll(() => screen.readout()).toBe('x 7 y 5 Before 75 After (3, 2) 64');
  await poll(() => screen.colour('after', 7, 5)).toEqual(grey(64));
});

test('a run on the region alone shows in its place', async () => {
  await app.setSource(bytewise('100 + x + 10 * y'));
  await screen.press('r');
  await screen.drag('before', [13, 9], [6, 4]);
  await screen.press('Shift+R');
  await screen.caption('after').getByText('8×6').waitFor();
  await poll(() => screen.colours('after', [7, 5], [12, 8])).toEqual([111, 146].map(grey));
});

test('a long 1-D output is a plot and a table that scrolls to its end', async () => {
  await app.setSource(`// @arg dst = output(1000000)
    // @global 1000000
    kernel void squares(global long *dst) { long i = get_global_id(0); dst[i] = i * i * i; }`);
  const rows = page.getByLabel('Values of the output').locator('tbody tr');
  await poll(() => rows.nth(3).innerText()).toBe('3\t27');
  await page.getByLabel('Plot of the output').locator('canvas').waitFor();
  await page.locator('.table-rows').press('End');
  await poll(() => rows.last().innerText()).toBe(`999999\t${999_999n ** 3n}`);
  expect(await rows.count()).toBeLessThan(50);
});
