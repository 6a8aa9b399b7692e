import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { showMs } from '../../common/profile/figures.ts';
import { flatPicture } from './samples.js';
import { eventually, shareApp, startOver } from './shared-app.js';

let app;
shareApp((launched) => (app = launched));

const churn = (
  steps,
  result = 'src[i]',
) => `// Drawn <b>bold</b>? </span></pre><script>document.title = 'ran'</script><img src="x" onerror="document.title = 'ran'">
// @param STEPS = ${steps} [-1, 1, ${steps}]
// @local 4
kernel void churn(global const uchar4 *src, global uchar4 *dst) {
  const int i = get_global_id(0);
  uint state = src[i].x;
  for (int step = 0; step < STEPS; step++) state = (state ^ (state >> 7)) * 2654435761u + step;
  dst[i] = ${result} + (uchar)(state == 12345 || STEPS < 0);
}
`;
const pane = (name) => app.page.getByRole('region', { name, exact: true });
const button = (name) => app.page.getByRole('button', { name, exact: true });
const screenshot = (name) => app.page.screenshot({ path: `test-results/${name}.png` });

test('a profile has figures and charts', async () => {
  await startOver(app, churn(2));
  await app.command('run.profile-sizes');
  await pane('Profile').getByRole('group', { name: 'Times' }).getByRole('cell', { name: 'churn' }).waitFor();
  for (const name of ['The samples, in order', 'The timeline of one trip', "Time against the picture's size"])
    await pane('Profile').getByRole('img', { name }).waitFor();
  expect(await pane('Profile').getByRole('group', { name: 'Resources' }).textContent()).toMatch(
    /reads src .*; writes dst/,
  );
});

test('later edits are held against a pinned profile', async () => {
  await button('Pin as baseline').click();
  await app.setSource(churn(2000));
  await pane('Profile')
    .getByText(/× slower than the baseline's .* The output is the same\./)
    .waitFor();
  await screenshot('profile');

  await app.page.getByRole('tab', { name: 'Problems' }).click();
  await app.setSource(churn(2000, 'src[i].yxzw'));
  await app.page.getByRole('tab', { name: /^Profile .*slower, output changed$/ }).waitFor();
  await app.drop(flatPicture(app.path('other.npy'), [30, 20, 10]));
  await app.page.getByRole('tab', { name: 'Profile not comparable' }).click();
  await pane('Profile').getByText('the baseline was timed on other pixels').waitFor();
  expect(await pane('Profile').textContent()).not.toMatch(/slower|faster than/);
  await screenshot('unlike');
  await app.command('run.unpin-baseline');
  await app.page.getByRole('tab', { name: 'Profile', exact: true }).waitFor();
});

test('tuning lists a wrong configuration, and one click applies the best', async () => {
  await app.page.getByRole('tab', { name: 'Tune' }).click();
  await app.fill('Constraint', 'local_width == 4');
  await button('Tune').click();
  await button('Apply best').waitFor();
  const rows = pane('Tune').getByRole('grid', { name: 'Configurations' }).locator('tbody tr');
  expect(await rows.allInnerTexts()).toEqual([
    expect.stringMatching(/^1\s+4\s.*best$/),
    expect.stringMatching(/^2000\s+4\s.*start$/),
    expect.stringMatching(/^-1\s+4\s+wrong: dst is 0 instead of 255 at \(0, 0\), channel 3\.$/),
  ]);
  await pane('Tune').getByRole('img').getByText('wrong', { exact: true }).click();
  expect(await button('Apply selected').isDisabled()).toBe(true);
  await rows.first().click();
  await button('Apply best').click();
  const steps = () => app.page.getByLabel('Binding of STEPS', { exact: true }).inputValue();
  await eventually(steps).toBe('1');
  await app.page.getByRole('row', { name: 'STEPS', exact: true }).getByText('tuned').waitFor();
  await screenshot('tune');
  expect(await button('Apply best').isEnabled()).toBe(true);
  await app.command('run.forget-tuning');
  await eventually(steps).toBe('2000');
});

test('each pane exports the study that it shows, and an outdated tuning cannot be applied', async () => {
  async function exported(name) {
    await app.page.getByRole('tab', { name }).click();
    await app.answerDialogs(app.path(`${name}.json`));
    await button('Export a report').click();
    await app.page.getByRole('menuitem', { name: /^JSON/ }).click();
    await app.page.getByText(`Saved ${app.path(`${name}.json`)}`).waitFor();
    return JSON.parse(readFileSync(app.path(`${name}.json`), 'utf8'));
  }
  const first = await exported('Profile');
  expect(first.tuning).toBeUndefined();
  expect(await pane('Profile').getByRole('cell').nth(1).textContent()).toBe(showMs(first.timing.kernelMs.median));

  await app.setSource(churn(3));
  await app.command('run.profile');
  await pane('Profile').locator('[data-faded=false]').waitFor();
  const { tuning, sources } = await exported('Tune');
  expect(tuning.trials).toHaveLength(3);
  expect(sources[0].source).toBe(churn(2000, 'src[i].yxzw'));
  await pane('Tune').getByText('The work has changed since this tuning.').waitFor();
  expect(await button('Apply best').isDisabled()).toBe(true);
  await screenshot('outdated-tuning');
});

test('a browser shows and prints the report, with markup in the source as text', async () => {
  const path = app.path('report.html');
  await app.answerDialogs(path);
  await app.command('file.export-report');
  await app.page.getByText(`Saved ${app.path('report.html')}`).waitFor();
  // Without the page's own policy, which would hide a failure to escape.
  const html = readFileSync(path, 'utf8').replace(/<meta http-equiv.*/, '');
  const seen = await app.electron.evaluate(
    async ({ BrowserWindow }, url) => {
      const browser = new BrowserWindow({ show: false, webPreferences: { partition: 'report' } });
      await browser.loadURL(url);
      const page = await browser.webContents.executeJavaScript(`({
      title: document.title,
      source: document.querySelector('pre').textContent,
      headings: [...document.querySelectorAll('h2')].map((each) => each.textContent),
      pictures: [...document.images].map((each) => each.naturalWidth > 0),
      charts: [...document.querySelectorAll('svg')].filter((each) => each.getBBox().width > 100).length,
      outside: document.querySelectorAll('script, link, [href], [src]:not([src^="data:"])').length,
    })`);
      const pdf = await browser.webContents.printToPDF({});
      browser.destroy();
      return { ...page, pdf: pdf.toString('latin1', 0, 5) };
    },
    `data:text/html;base64,${Buffer.from(html).toString('base64')}`,
  );
  expect(seen).toEqual({
    title: expect.stringMatching(/Kernelscope report$/),
    source: churn(2000, 'src[i].yxzw'),
    headings: [
      'Findings',
      'Times',
      'Launches and resources',
      'Tuning',
      'Device and driver',
      'Bindings',
      'Source',
      'Method',
    ],
    pictures: [true, true],
    charts: 4,
    outside: 0,
    pdf: '%PDF-',
  });
});

test('Cancel ends tuning, and keeps what it has found', async () => {
  await app.fill('Constraint', '');
  await button('Tune').click();
  await pane('Tune').getByRole('progressbar').waitFor();
  await button('Cancel').click();
  await pane('Tune')
    .getByText(/until it was stopped/)
    .waitFor();
});

const COLUMNS = `// @arg src = input(rgba)
// @local 16, 16
kernel void escape(global const uchar4 *src, global uchar4 *dst, int width, int height) {
  int y = get_global_id(1), x = get_global_id(0), rounds = 0;
  uchar4 pixel = src[x * height + y];
  float2 c = (float2)(3.0f * y / height - 2.1f, 2.4f * x / width - 1.2f), z = c;
  while (rounds < 40 && dot(z, z) < 4) {
    z = (float2)(pow(z.x, 2) - z.y * z.y, 2 * z.x * z.y) + c;
    rounds++;
  }
  dst[y * width + x] = pixel + (uchar4)(rounds, rounds, rounds, 0);
}
`;

test('a profile by line shows in the margin, over the picture and beside the compiler’s output, until the next edit', async () => {
  await startOver(app, COLUMNS);
  await eventually(() => button('Profile').isEnabled()).toBe(true);
  await app.page.keyboard.press('Control+Shift+F6');
  const margin = app.page.getByRole('table', { name: 'Figures by line' });
  const read = margin.getByRole('row').filter({ hasText: '16 sect' });
  await read.waitFor();
  expect(await read.getByRole('cell').allTextContents()).toEqual(['3072', '100%', '16 sect']);
  const line = await app.page.locator('.view-line', { hasText: 'pixel = src' }).boundingBox();
  expect((await read.boundingBox()).y).toBeCloseTo(line.y, 0);
  await pane('Lines')
    .getByText(/Multiply instead/)
    .waitFor();
  await screenshot('lines');

  const canvas = () =>
    app.page
      .locator('#stage canvas')
      .first()
      .evaluate((each) => each.toDataURL());
  const plain = await canvas();
  await button('Cost map').click();
  await eventually(canvas).not.toBe(plain);
  await app.command('view.listing');
  await pane('Lines').getByRole('group', { name: 'Source by line' }).getByText('dst[y * width + x]').click();
  const linked = pane('Lines').getByRole('group', { name: 'The compiler’s output' }).locator('[aria-selected=true]');
  expect((await linked.allTextContents()).join()).toContain('store <4 x i8>');
  await screenshot('lines-listing');
  await pane('Lines').getByRole('img', { name: 'The roofline' }).scrollIntoViewIfNeeded();
  await screenshot('lines-roofline');

  await pane('Lines').getByLabel('Memory model').selectOption('intel');
  await margin.getByRole('cell', { name: '1 sect', exact: true }).waitFor();
  await app.setSource(`\n${COLUMNS}`);
  await margin.waitFor({ state: 'hidden' });
  await eventually(canvas).toBe(plain);
});
