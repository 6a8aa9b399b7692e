import { expect, test } from 'vitest';
import { writeImage } from '../../dist/index.js';
import { picture } from '../engine/engine.js';
import { bytewise, grey, kernel, Screen } from './screen.js';
import { eventually, shareApp, startOver } from './shared-app.js';

let app, page, screen;
shareApp((launched) => {
  ({ page } = app = launched);
  screen = new Screen(app);
});

const INPUT = picture(16, 12);
const problem = (code) => page.locator(`.problem[data-code=${code}]`);
const isGrey = ([red, green, blue]) => red === green && green === blue;

async function start(source) {
  await startOver(app, source);
  await screen.open(INPUT);
  await screen.caption('after').getByText('16×12').waitFor();
  await app.until('Up to date');
  await screen.show(INPUT, 16);
}

test('Check marks the line and the row of a stray read, and paints its pixels', async () => {
  await start(bytewise('src[i] + 1'));
  // Outside Check a stray read may crash.
  await app.command('run.live');
  await app.setSource(bytewise('src[i - width]'));
  await app.command('run.check');
  const stray = problem('buffer-read-out-of-bounds');
  await stray.getByText('× 16').waitFor();
  expect(
    await page
      .getByLabel('Problems', { exact: true })
      .getByText(/outside|reads element/)
      .count(),
  ).toBe(1);
  const squiggle = await page.locator('.squiggly-warning').boundingBox();
  expect(squiggle.y).toBe((await page.locator('.view-line', { hasText: 'dst[i]' }).boundingBox()).y);
  await page.locator('[data-severity=warning]', { has: page.getByLabel('Binding of src') }).waitFor();
  const painted = async () => (await screen.colours('after', [5, 0], [5, 1])).map((colour) => !isGrey(colour));
  await eventually(painted).toEqual([true, false]);
  await stray.click();
  await eventually(painted).toEqual([false, false]);
  await app.setSource(bytewise('src[i]'));
  await app.command('run.live');
});

test('Check opens a hidden panel, and keeps its verdict apart from a text that has changed meanwhile', async () => {
  await app.command('view.toggle-bottom');
  await app.setSource(bytewise('src[i - 2 * width]'));
  await app.setSource(bytewise('src[i] + 1'), 'F7');
  const earlier = page.locator('[data-earlier=buffer-read-out-of-bounds]');
  await earlier.click();
  await app.until('Up to date');
  expect(await page.locator('.problem[data-code], .squiggly-warning').count()).toBe(0);
  await page.getByRole('button', { name: 'Check Again' }).click();
  await page.getByText('Check found nothing wrong.').waitFor();
  expect(await earlier.count()).toBe(0);
});

test('a reference gives the worst pixel and a difference picture', async () => {
  await app.setSource(bytewise('src[i] + 7 * (i == 35)'));
  await writeImage(app.path('reference.npy'), INPUT);
  await app.command('run.check-against');
  await page.getByLabel('Reference', { exact: true }).fill(app.path('reference.npy'));
  await page.getByRole('dialog').getByRole('button', { name: 'Check' }).click();
  await problem('expectation-failed').getByText('(3, 2): 42 instead of 35').waitFor();
  await eventually(async () => (await screen.colours('after', [3, 2], [4, 2])).map(isGrey)).toEqual([false, true]);
});

test('one click mends a launch, a binding and a line', async () => {
  await start(bytewise('200'));
  const offset = page.locator('#launch-offset');
  await offset.fill('2, 0');
  await offset.press('Enter');
  await page.locator('#launch-offset[data-severity=warning], [data-severity=warning] #launch-offset').waitFor();
  await problem('stray-offset').getByRole('button', { name: 'Remove the offset' }).click();
  await problem('stray-offset').waitFor({ state: 'detached' });

  await app.setSource(bytewise('src[y * width] + 1'));
  await app.bind('dst', 'same(src)');
  await problem('memory-shared')
    .getByRole('button', { name: /own memory/ })
    .click();
  await eventually(() => screen.colour('after', 5, 2)).toEqual(grey(33));

  await app.setSource(bytewise('90.0f * (1 / 9)'));
  await problem('integer-division').getByRole('button', { name: 'Divide as floats' }).click();
  await eventually(() => screen.colour('after', 5, 2)).toEqual(grey(10));
});

test('a selected variable becomes a picture, follows edits, and gives way to the result again', async () => {
  await start(kernel('global uchar *dst', 'float ratio = x / 4.0f - y;\n  dst[i] = 9;'));
  const word = await page.locator('.view-line', { hasText: 'ratio' }).getByText('float').boundingBox();
  await page.mouse.click(word.x + 1.6 * word.width, word.y + word.height / 2);
  await page.keyboard.press('F9');
  await problem('probed').getByText('ratio runs from -11 to 3.75').waitFor();
  await screen.hover('after', 5, 2);
  await eventually(() => screen.readout()).toContain('-0.75');

  await page.keyboard.press('Home');
  await page.keyboard.type('y += 1; ');
  await problem('probed').getByText('ratio runs from -12 to 2.75').waitFor();
  await page.locator('.probe-chip').click();
  await eventually(() => screen.colour('after', 5, 2)).toEqual(grey(9));
});

test('printf is limited to the pixel that is clicked', async () => {
  await start(
    kernel('global const uchar *src, global uchar *dst', 'dst[i] = 1; printf("%d at %d,%d\\n", src[i], x, y);'),
  );
  await app.command('run.print-at-pixel');
  const printed = () => page.getByRole('region', { name: 'printf' }).locator('pre').innerText();
  for (const [x, y] of [
    [5, 2],
    [0, 11],
  ]) {
    await page.mouse.click(...(await screen.spot('after', x + 0.5, y + 0.5)));
    await eventually(printed).toBe(`${16 * y + x} at ${x},${y}\n`);
  }
  await app.command('run.print-at-pixel');
  await eventually(async () => (await printed()).trim().split('\n').length).toBe(16 * 12);
});

test('in a narrow window the tab in front and the probe’s chip can be read whole', async () => {
  await start(bytewise('src[i]'));
  for (let tabs = 0; tabs < 5; tabs++) await app.command('file.new');
  await page.getByRole('tab', { name: 'untitled6.cl' }).waitFor();
  await page.locator('.view-line', { hasText: 'uchar4 pixel =' }).dblclick({ position: { x: 95, y: 8 } });
  await page.keyboard.press('F9');
  await app.resize(900, 600);
  const shareInSight = (element) =>
    new Promise((resolve) => {
      const observer = new IntersectionObserver(([{ intersectionRatio }]) => resolve(intersectionRatio));
      observer.observe(element);
    }).then((share) => Math.round((10 * share * element.clientWidth) / element.scrollWidth) / 10);
  for (const text of ['.document-tabs [aria-selected=true] .ellipsis', '.probe-chip code']) {
    await eventually(() => page.locator(text).evaluate(shareInSight)).toBe(1);
  }
});
