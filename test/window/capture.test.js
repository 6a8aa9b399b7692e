import { appendFileSync, cpSync, existsSync, readFileSync } from 'node:fs';
import axe from 'axe-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { compiled } from '../capture/programs.js';
import { launchApp, PATIENCE } from './app.js';
import { Screen } from './screen.js';

const SIZE = { width: 80, height: 48 };
let app, page, program;

beforeAll(async () => {
  app = await launchApp();
  ({ page } = app);
  program = compiled('mirror.c', app.folder, '-g');
  await app.until('Up to date');
});
afterEach(() => expect(app.errors).toEqual([]));
afterAll(() => app?.close());

const calls = () => page.getByRole('listbox', { name: 'Calls' });
const selectedCall = () => page.getByRole('region', { name: 'Selected call' });
const finding = (code) => page.locator(`.capture [data-code="${code}"]`);
const status = (text) => page.getByRole('status', { name: 'Capture', exact: true }).getByText(text).waitFor();
const press = (keys) => page.keyboard.press(keys);

async function capture(fields) {
  await press('ControlOrMeta+Shift+R');
  for (const [label, text] of Object.entries(fields))
    await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(text);
  await press('Enter');
}

test('a form that cannot be run comes back with the cause, and leaves nothing', async () => {
  await capture({ Program: program, 'Working folder': app.folder, Launches: 'first' });
  await page.getByRole('alert').getByText('Launches cannot be').waitFor();
  await app.fill('Launches', '0');
  await page.getByRole('alert').locator('code', { hasText: '0' }).waitFor();
  await page.getByLabel('Launches', { exact: true }).fill('');
  await app.fill('Program', './missing');
  await page.getByRole('alert').getByText('Cannot start ./missing').waitFor();
  await press('Escape');
  expect(['mirror.capture', 'missing.capture'].filter((name) => existsSync(app.path(name)))).toEqual([]);
});

test('a failed call is explained at its line, and every view follows the selection', async () => {
  await capture({ Program: './mirror' });
  await status('Checked');
  await finding('call-failed').click();
  await selectedCall().getByRole('heading', { name: 'clEnqueueReadBuffer' }).waitFor();
  await calls().getByRole('option', { selected: true }).getByText('CL_INVALID_VALUE').waitFor();
  await page.locator('.excerpt [aria-current=true]').getByText('2 * BYTES, ramp').waitFor();

  await calls().press('End');
  await calls().getByRole('option', { selected: true }).getByText('clFlush').waitFor();
  expect(await calls().getByRole('option').count()).toBeLessThan(40);
  await press('ControlOrMeta+F');
  await page.keyboard.type('ndrange MIRROR');
  await page.getByText(/^1 listed/).waitFor();
  await press('Enter');
  await press('ArrowDown');
  await selectedCall().getByText('Launch 1: mirror 80×48').waitFor();
  await selectedCall()
    .getByRole('button', { name: /Last written by #\d+ clEnqueueWriteBuffer/ })
    .first()
    .click();
  await calls().getByRole('option', { selected: true }).getByText('clEnqueueWriteBuffer').waitFor();

  await page.getByRole('tab', { name: 'Memory' }).click();
  await page.getByRole('listbox', { name: 'Memory objects' }).getByRole('option').last().click();
  await expect.poll(() => calls().locator('b').allTextContents(), PATIENCE).toEqual(['creates: ', 'writes: ']);

  const timeline = page.getByRole('img', { name: /^Timeline/ });
  const whole = await timeline.getAttribute('aria-label');
  await calls().press('End');
  await selectedCall().getByText('Launch 1:').waitFor();
  await timeline.press('Enter');
  await expect.poll(() => timeline.getAttribute('aria-label')).not.toBe(whole);
  await page.getByRole('tab', { name: 'Output' }).click();
  await page.getByRole('log').getByText('mirrored <b>all</b>').waitFor();
});

test('the view meets WCAG 2.1 AA', async () => {
  await page.getByRole('tab', { name: 'Findings' }).click();
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run('.capture', { runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'], resultTypes: ['violations'] }),
  );
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
});

test('it replays, and exports a report and a trace', async () => {
  await press('ControlOrMeta+Enter');
  await status('Replayed: 1 of 1 identical');
  for (const [kind, name] of [
    ['report', 'out.html'],
    ['trace', 'out.trace.json'],
  ]) {
    await app.answerDialogs(app.path(name));
    await app.command(`capture.export-${kind}`);
    await page.getByText(`Saved ${app.path(name)}`).waitFor();
  }
  expect(readFileSync(app.path('out.html'), 'utf8')).toContain('CL_INVALID_VALUE');
  expect(JSON.parse(readFileSync(app.path('out.trace.json'))).traceEvents.map(({ name }) => name)).toContain('mirror');
});

test('a finding leads to its launch, whose kernel is mended there', async () => {
  await page.locator('.capture .problem', { hasText: 'Launch 1 (mirror)' }).first().click();
  await press('Enter');
  await page.getByText('Same as the program got').waitFor();
  const screen = new Screen(app);
  await screen.caption('before').getByText('from at the launch').waitFor();
  await screen.show(SIZE, 2);
  const greys = async (side) => (await screen.colours(side, [0, 5], [79, 5])).map(([grey]) => grey);
  await expect.poll(() => greys('before'), PATIENCE).toEqual([0, 255]);
  await expect.poll(async () => (await greys('after'))[0], PATIENCE).toBe(0);

  await app.setSource((await app.source()).replace('w - x', 'w - 1 - x'));
  await page.getByText('Differs from what the program got').waitFor();
  await expect.poll(() => greys('after'), PATIENCE).toEqual([255, 0]);

  await page.getByLabel('Beside').selectOption('to as the program got it');
  await screen.caption('before').getByText('to as the program got it').waitFor();
  await app.fill('Width of the buffer', '40');
  for (const side of ['before', 'after']) await screen.caption(side).getByText('40×96').waitFor();

  await press('ControlOrMeta+S');
  await expect.poll(() => page.title()).not.toContain('●');
  await press('ControlOrMeta+R');
  await app.command('capture.replay');
  await status('Replayed: 0 of 1 identical');
  await finding('replay-differs').waitFor();
});

test('Stop ends a program that hangs, and keeps its capture', async () => {
  await capture({ Arguments: '"two words"' });
  await page.getByRole('log').getByText('mirrored <b>two words</b>').waitFor();
  await press('Shift+F5');
  await page.getByText('was stopped · mirror-2.capture').waitFor();
  await status('Checked');
});

test('a dropped capture opens without running, and a damaged one is refused with the cause', async () => {
  cpSync(app.path('mirror-2.capture'), app.path('sent'), { recursive: true });
  await app.drop(app.path('sent'));
  await page.getByText('was stopped · sent').waitFor();
  await page.getByLabel('Kind of calls').selectOption('launches');
  await calls().getByText('mirror 80×48').dblclick();
  await app.until('Not run');

  appendFileSync(app.path('mirror-2.capture/calls.jsonl'), '{"name":');
  await app.drop(app.path('mirror-2.capture'));
  await page.locator('.notice').getByText('calls.jsonl').waitFor();
  await press('ControlOrMeta+R');
  await page.getByText('was stopped · sent').waitFor();
});
