// Every control has a name, a focus ring and enough contrast, and nothing is cut off at 1280×720.
import axe from 'axe-core';
import { beforeAll, expect, test } from 'vitest';
import { pointKernel } from './samples.js';
import { eventually, shareApp } from './shared-app.js';

let app, page;
shareApp((launched) => ({ page } = app = launched));

beforeAll(async () => {
  await page.evaluate(axe.source);
  const parameters = 'int red, constant float *mask, float2 tint, int guess';
  const lines = '// @arg red = 3 [0..9]\n// @arg mask = [[0, 1, 0], [1, 1, 1], [0, 1, 0]]\n// @arg tint = [1, 2]\n';
  await app.addPass('new kernel');
  await app.setSource(lines + pointKernel('p.x = red + mask[0] + tint.x + guess;', parameters));
  await app.bind('red', '1.5');
  await app.until('Failed');
});

const violations = (only) =>
  page.evaluate(async (values) => {
    const runOnly = values ? { type: 'rule', values } : ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'];
    // A menu's button is named by its purpose and shows its value, as a select does.
    const rules = { 'label-content-name-mismatch': { enabled: false } };
    const { violations } = await window.axe.run(
      { exclude: '.monaco-editor' },
      { runOnly, rules, resultTypes: ['violations'] },
    );
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ''}`),
    );
  }, only);

/** The controls of bars that reach past their bar's end. */
const cutOff = () =>
  page.evaluate(() =>
    [...document.querySelectorAll('.bar, .status-bar, .launch, .dialog')].flatMap((bar) =>
      [...bar.children]
        .filter((child) => child.getBoundingClientRect().right > bar.getBoundingClientRect().right + 1)
        .map((child) => child.outerHTML.slice(0, 120)),
    ),
  );

test('each pane meets WCAG 2.1 AA and fits', async () => {
  for (const tabs of ['Reports', 'Kernel settings']) {
    const all = await page.getByRole('tablist', { name: tabs }).getByRole('tab').all();
    for (const tab of all.reverse()) {
      await tab.click();
      await eventually(() => page.getByText('Measuring…').count()).toBe(0);
      expect([...(await violations()), ...(await cutOff())]).toEqual([]);
    }
  }
});

test('so does a dialog, and the dark theme has as much contrast', async () => {
  await app.command('view.theme-dark');
  await eventually(() => page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true);
  expect(await violations(['color-contrast'])).toEqual([]);
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.getByRole('dialog').getByRole('combobox').fill('pass');
  expect([...(await violations()), ...(await cutOff())]).toEqual([]);
  await page.keyboard.press('Escape');
});

test('Tab goes through every part of the window, and each stop shows a ring', async () => {
  await page.getByRole('textbox', { name: 'Kernel source' }).press('Control+M');
  await page.getByRole('button', { name: 'Run', exact: true }).focus();
  const stops = [];
  do {
    await page.keyboard.press('Tab');
    stops.push(
      await page.evaluate(async () => {
        const focused = document.activeElement;
        const { outlineStyle, boxShadow } = getComputedStyle(focused);
        const hasCaret = focused.closest('.monaco-editor') !== null || focused === document.body;
        const name = focused.ariaLabel ?? focused.textContent.trim().slice(0, 30);
        if (focused instanceof HTMLCanvasElement) {
          await new Promise(requestAnimationFrame);
          const [edge, inside] = [0, 3].map((x) => focused.getContext('2d').getImageData(x, 40, 1, 1).data.join());
          return { name, isMarked: edge !== inside };
        }
        return { name, isMarked: hasCaret || outlineStyle !== 'none' || boxShadow !== 'none' };
      }),
    );
  } while (stops.at(-1).name !== 'Run' && stops.length < 200);
  expect(stops.filter(({ isMarked }) => !isMarked)).toEqual([]);
  expect(stops.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['Device', 'Whole pipeline', 'Kernel source', 'red', 'Repeat', 'Zoom', 'Run']),
  );
});

test('no two commands share a key', async () => {
  const keys = await app.electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu().items.flatMap(({ submenu }) =>
      submenu.items.flatMap(({ id, accelerator }) => (id && accelerator?.includes('+') ? accelerator : [])),
    ),
  );
  expect(keys.length).toBeGreaterThan(20);
  expect(keys.filter((key, index) => keys.indexOf(key) < index)).toEqual([]);
});

test('every command that the source names by its id is in the menu bar', async () => {
  const sources = import.meta.glob('../../renderer/**/*.{ts,tsx}', { query: '?raw', import: 'default', eager: true });
  const named = Object.values(sources).flatMap(
    (text) =>
      text.match(/(?<=['"])(file|edit|view|run|passes|camera|library|help)\.(?!png)[a-z-]*[a-z](?=['"])/g) ?? [],
  );
  const items = await app.electron.evaluate(({ Menu }) => {
    const within = (menu) => menu.items.flatMap((item) => (item.submenu ? within(item.submenu) : item));
    return within(Menu.getApplicationMenu()).map(({ id }) => id);
  });
  expect(named).toContain('run.check');
  expect(named.filter((id) => !items.includes(id))).toEqual([]);
});
