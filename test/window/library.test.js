import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, shareApp, startOver } from './shared-app.js';

let app, page;
shareApp((launched) => ({ page } = app = launched));

const search = () => page.getByRole('combobox', { name: 'Search the library' });
const card = (name) => page.getByRole('option', { name, exact: true });
const chosen = () => page.getByRole('option', { selected: true }).innerText();
const button = (name) => page.getByRole('button', { name, exact: true });

async function find(query) {
  await app.command('library.open');
  await search().fill(query);
}

/** The red values that occur right of the line in a card's thumbnail. */
const resultValues = (name) =>
  card(name)
    .locator('img')
    .evaluate(async (image) => {
      await image.decode();
      const context = new OffscreenCanvas(240, 150).getContext('2d');
      context.drawImage(image, 0, 0);
      return [...new Set(context.getImageData(80, 0, 160, 150).data.filter((_, i) => i % 4 === 0))].sort();
    });

test('a search narrows the cards, whose thumbnails show what the entries made', async () => {
  await startOver(app);
  await find('threshold');
  expect(await chosen()).toBe('Threshold');
  expect(await card('Median').count()).toBe(0);
  await search().fill('MASK above level 255');
  expect(await resultValues('Threshold')).toEqual([0, 255]);
  await search().fill('no such thing');
  await page.getByText('Nothing in the library has all of those words.').waitFor();
  await page.keyboard.press('Escape');
});

test('the keyboard alone opens an entry, which runs on the picture', async () => {
  await page.keyboard.press('ControlOrMeta+L');
  await search().waitFor();
  const first = await chosen();
  await page.keyboard.press('ArrowRight');
  expect(await chosen()).not.toBe(first);
  await page.keyboard.press('ArrowLeft');
  expect(await chosen()).toBe(first);
  await search().fill('threshold');
  await page.keyboard.press('Enter');
  await eventually(() => app.colour('after')).toEqual([0, 0, 0]);
  await app.bind('level', '5');
  await eventually(() => app.colour('after')).toEqual([255, 255, 255]);
});

test('an entry that measures takes the intensity from the original when it is added as a pass', async () => {
  await startOver(app);
  await app.addPass('measure objects');
  expect(await page.getByLabel('Binding of intensity', { exact: true }).inputValue()).toBe('original');
});

test('an entry that is added as a pass gets the result of the kernel before it', async () => {
  await startOver(app);
  await find('threshold');
  await button('Add as a Pass').click();
  await eventually(() => app.colour('after')).toEqual([255, 255, 255]);
});

test('its arguments are a key away, and offer the original picture', async () => {
  await page.keyboard.press('Alt+2');
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Arguments');
  await button('Suggestions for src').click();
  await page.getByRole('menuitemcheckbox', { name: 'original' }).click();
  await eventually(() => app.colour('after')).toEqual([0, 0, 0]);
});

test('Edit a Copy opens the source as a new kernel, which runs and is saved where the user says', async () => {
  await startOver(app);
  await find('threshold');
  await button('Edit a Copy').click();
  await page.getByRole('tab', { name: 'my-threshold.cl' }).waitFor();
  await eventually(() => app.colour('after')).toEqual([0, 0, 0]);
  await app.answerDialogs(app.path('mine.cl'));
  await app.command('file.save');
  await page.getByRole('tab', { name: 'mine.cl' }).waitFor();
  expect(readFileSync(app.path('mine.cl'), 'utf8')).toBe(readFileSync('kernels/threshold.cl', 'utf8'));
});

test('the coins example lists 24 objects; a row lights up its coin, and a coin picks its row', async () => {
  await startOver(app);
  await find('coins');
  await page.keyboard.press('Enter');
  // Five sources are built first.
  await page.getByText('24 objects').waitFor({ timeout: 300_000 });
  const canvas = page.getByRole('img', { name: 'Before and after' });
  // The picture is grey, so whatever has a hue is a mark.
  const lit = () =>
    canvas.evaluate((element) => {
      const { data, width } = element.getContext('2d').getImageData(0, 0, element.width, element.height);
      const hued = [...Array(data.length / 4).keys()].filter((i) => Math.abs(data[4 * i] - data[4 * i + 2]) > 30);
      const mean = (of) => hued.reduce((sum, i) => sum + of(i), 0) / hued.length;
      return { count: hued.length, x: mean((i) => i % width), y: mean((i) => i / width) };
    });
  const settled = async () => {
    await eventually(async () => (await lit()).count).toBeGreaterThan(500);
    await page.locator('canvas[aria-busy=false]').waitFor();
    return lit();
  };
  const pickedLabel = () => page.locator('tr[aria-current=true] td').first().innerText();
  expect((await lit()).count).toBe(0);

  await page.getByRole('table', { name: 'Values of the output' }).getByRole('row').nth(1).click();
  const first = await settled();
  await page.keyboard.press('End');
  await eventually(pickedLabel).toBe('24');
  await eventually(async () => (await lit()).y).toBeGreaterThan(first.y + 80);
  await page.keyboard.press('Escape');
  await eventually(async () => (await lit()).count).toBe(0);

  await canvas.click({ position: first });
  await eventually(pickedLabel).toBe('1');
}, 420_000);

test('an example with kernels of its own runs them unasked, as documents that have no file', async () => {
  await startOver(app);
  await app.command('library.examples');
  await card('Tuned convolution').dblclick();
  await page.getByRole('tab', { name: 'convolve-naive.cl' }).waitFor();
  await eventually(() => app.colour('after')).toEqual([18, 18, 18]);
  await app.answerDialogs(app.path('naive.cl'));
  await app.command('file.save');
  await page.getByRole('tab', { name: 'naive.cl' }).waitFor();
});

test('the nuclei example opens on its first stain, and lists its 24 nuclei', async () => {
  await startOver(app);
  await find('Count nuclei');
  await app.page.keyboard.press('Enter');
  await app.page.getByText('24 objects').waitFor();
  await app.page.screenshot({ path: 'test-results/nuclei.png' });
  expect(await app.page.getByRole('columnheader').allInnerTexts()).toContain('mean_intensity');

  await app.page.getByRole('button', { name: 'Display' }).click();
  await app.page.getByLabel('Overlay', { exact: true }).selectOption({ index: 1 });
  expect(await app.page.getByLabel('Overlay kind').locator(':checked').innerText()).toBe('Outlines');
  expect((await app.page.getByLabel('Overlay opacity').boundingBox()).width).toBeGreaterThan(100);
  await app.page.getByRole('button', { name: 'Reset', exact: true }).click();
  await app.page.keyboard.press('Escape');
  expect(await app.page.getByLabel('Binding of seeds', { exact: true }).count()).toBe(1);
});

test('a selection in a chart of the nuclei’s table lights up their rows and objects', async () => {
  const canvas = page.getByRole('img', { name: 'Before and after' });
  const painted = () => canvas.evaluate((element) => element.toDataURL());
  const selected = () => page.getByText(/ rows selected/).innerText();
  const table = page.getByRole('table', { name: 'Values of the output' });
  // An earlier test's notice would cover the chart.
  for (const each of await button('Dismiss').all()) await each.click();
  await page.getByRole('tab', { name: 'Measure', exact: true }).click();
  await button('Table').click();
  const chart = page.getByLabel('Chart of the table').locator('canvas');
  await chart.waitFor();
  await page.locator('canvas[aria-busy=false]').waitFor();
  const unlit = await painted();

  const { x, y, width, height } = await chart.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.8, y + height / 2, { steps: 4 });
  await page.mouse.up();
  await eventually(selected).toMatch(/^[1-9]\d* of 24 /);
  await eventually(async () => (await painted()) !== unlit).toBe(true);
  await page.screenshot({ path: 'test-results/table-histogram.png' });

  await page.getByLabel('Up', { exact: true }).selectOption('label');
  await app.fill('label from', '2');
  await app.fill('label to', '4');
  await eventually(selected).toMatch(/^3 of 24 /);
  await eventually(() => table.locator('tr.charted td:first-child').allInnerTexts()).toEqual(['2', '3', '4']);
  await page.screenshot({ path: 'test-results/table-scatter.png' });
  await button('Clear').click();
  await eventually(async () => (await painted()) === unlit).toBe(true);
});
