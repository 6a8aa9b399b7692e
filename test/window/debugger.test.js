import { expect, test } from 'vitest';
import { picture } from '../engine/engine.js';
import { bytewise, Screen } from './screen.js';
import { eventually, shareApp, startOver } from './shared-app.js';

let app, page, screen;
shareApp((launched) => {
  ({ page } = app = launched);
  screen = new Screen(app);
});

/** The three bright columns come out dark. */
const INPUT = picture(16, 12, { valueAt: (x) => (x >= 7 && x <= 9 ? 100 : 20) });
const SOURCE = `int inside(int x, int width) {
  return clamp(x, 0, width - 1);
}
// @local 8, 4
kernel void smooth(global const uchar *src, global uchar *dst, int width) {
  local uchar tile[4][8];
  int x = get_global_id(0), y = get_global_id(1);
  uchar sum = 0;
  for (int k = -1; k <= 1; k++) {
    int at = y * width + inside(x + k, width);
    sum += src[at];
  }
  if (x % 2 == 0) tile[y % 4][x % 8] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  dst[y * width + x] = sum / 3;
}`;

const named = (role, name) => page.getByRole(role, { name, exact: true });
const flat = (text) => text.replace(/\s+/g, ' ').trim();
const step = async () => flat(await named('listbox', 'Steps').getByRole('option', { selected: true }).innerText());
const valueOf = (name) => page.locator(`.values > [data-name="${name}"] > .value-row .value`).innerText();
const workItem = () => named('textbox', 'Work-item').inputValue();
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
const SPOILING = '11 sum += src[at] sum = 44 src[105] → 100';

async function tabTo(locator) {
  const isFocused = () => locator.evaluate((element) => element === document.activeElement);
  for (let presses = 0; presses < 80 && !(await isFocused()); presses++) await press('Tab');
  expect(await isFocused()).toBe(true);
}

test('the mouse goes from a wrong pixel to the line that spoils it', async () => {
  await startOver(app, SOURCE);
  await screen.open(INPUT);
  await screen.caption('after').getByText('16×12').waitFor();
  await app.until('Up to date');
  await named('button', 'Debug').click();
  await screen.show(INPUT, 16);
  await page.mouse.click(...(await screen.spot('after', 8.5, 6.5)));
  await eventually(step).toBe('15 dst[y * width + x] = sum / 3 dst[104] ← 14');

  await named('button', 'Back to where sum was set').click();
  await eventually(step).toBe(SPOILING);
  await eventually(async () => flat(await app.source())).toContain('sum += src[at]; sum = 44 src[105] → 100');
  const isLit = ([red, , blue]) => blue > red + 20;
  await eventually(async () => (await screen.colours('before', [7, 6], [6, 6], [8, 5])).map(isLit)).toEqual([
    true,
    false,
    false,
  ]);
  await page.screenshot({ path: 'test-results/debugger-steps.png' });

  await named('tab', 'Rounds').click();
  const rounds = async () => (await named('listbox', 'Rounds').getByRole('option').allInnerTexts()).map(flat);
  await eventually(rounds).toEqual(['1 -1 103 100', '2 0 104 200', '3 1 105 44']);
  await page.screenshot({ path: 'test-results/debugger-rounds.png' });
});

test('local memory leads to its writers, and two work-items to where they part', async () => {
  await named('tab', 'Local memory').click();
  await page.getByTitle('tile[2][1] has not been written').waitFor();
  await page.screenshot({ path: 'test-results/debugger-local.png' });
  await page.getByTitle('tile[1][2] = 140, written by local (2, 1)').click();
  await eventually(workItem).toBe('10, 5');
  await named('tab', 'Work-items').click();
  await named('option', '(11, 5)').click();
  await page.getByText('It parts from (10, 5) on line 13: false here, and true there.').waitFor();
  await named('button', 'Go There').click();
  await page.screenshot({ path: 'test-results/debugger-group.png' });
  await named('tab', 'Steps').click();
  await eventually(step).toBe('13 x % 2 == 0 false');
  await named('button', 'End Debugging').click();
  await eventually(() => page.locator('.step-note').count()).toBe(0);
});

test('the keyboard alone does the same, with a breakpoint and a condition', async () => {
  await screen.press('Escape', 'Enter', 'ControlOrMeta+ArrowLeft', 'ControlOrMeta+ArrowRight', 'ControlOrMeta+F7');
  await eventually(workItem).toBe('8, 6');
  await press(
    'Alt+1',
    'ControlOrMeta+Home',
    ...Array(9).fill('ArrowDown'),
    'ControlOrMeta+F8',
    'ControlOrMeta+F5',
    'F11',
  );
  await eventually(step).toBe('1 inside(…) x = 9 width = 16');
  expect(flat(await named('navigation', 'Call stack').innerText())).toBe('smooth:10 inside:1');
  await press('Shift+F11', 'F10');
  await eventually(step).toBe(SPOILING);

  await press('ControlOrMeta+F5', 'ControlOrMeta+F5', 'ControlOrMeta+End', 'ControlOrMeta+Shift+D');
  await tabTo(named('textbox', 'Watch an expression'));
  await page.keyboard.type('k > 0 && sum < 100');
  await press('Enter');
  await eventually(() => valueOf('k > 0 && sum < 100')).toBe('0');
  await press('Shift+Tab', 'Shift+Tab', 'Enter');
  await eventually(step).toBe(SPOILING);

  await press('Alt+1', 'ControlOrMeta+Home', ...Array(7).fill('ArrowDown'), 'Home', ...Array(5).fill('Delete'));
  await page.keyboard.insertText('int');
  await eventually(() => valueOf('sum')).toBe('300');
});

test('several probes show at once, follow edits, and give their values at the picked pixel', async () => {
  await press('Alt+1', 'ControlOrMeta+Home', ...Array(10).fill('ArrowDown'), 'Home', 'ControlOrMeta+Shift+F9');
  await press('ArrowUp', ...Array(5).fill('ArrowRight'), 'ControlOrMeta+Shift+F9');
  const cards = async () => (await named('list', 'Probes').getByRole('listitem').allInnerTexts()).map(flat);
  await eventually(cards).toEqual(['sum line 11 60 to 300 300', 'at line 10 1 to 191 105']);
  await page.screenshot({ path: 'test-results/debugger-probes.png' });
  await named('button', 'Drop sum').click();
  await press('Alt+1', 'ControlOrMeta+Home', 'Enter');
  await eventually(cards).toEqual(['at line 11 1 to 191 105']);
  await named('button', 'Drop at').click();
});

test('a finding opens at its work-item', async () => {
  await app.command('debug.end');
  await app.command('run.live');
  await app.setSource(bytewise('src[i == 37 ? -5 : i]'));
  await app.command('run.check');
  await page.locator('.problem[data-code=buffer-read-out-of-bounds]').getByRole('button', { name: 'Debug it' }).click();
  await eventually(step).toContain('src[-5] is outside');
  expect(await workItem()).toBe('5, 2');
  await page.screenshot({ path: 'test-results/debugger-finding.png' });
});
