import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pointKernel } from './samples.js';
import { eventually, INPUT_COLOUR, shareApp, startOver } from './shared-app.js';

let app, page;
shareApp((launched) => ({ page } = app = launched));

const shown = (side) => eventually(() => app.colour(side));
const button = (name) => page.getByRole('button', { name, exact: true });
const pass = (name) => page.getByRole('treeitem', { name, exact: true });
const tab = (name) => page.getByRole('tab', { name, exact: true });
const binding = (name) => page.getByLabel(`Binding of ${name}`, { exact: true });
const passNames = () => page.getByRole('treeitem').evaluateAll((rows) => rows.slice(1).map((row) => row.ariaLabel));

const ADD = `// @arg amount = 1 [0..100]\n${pointKernel('p.x += amount;', 'int amount')}`;
const DOUBLE = pointKernel('p.x *= 2;');

async function addNew(name, source) {
  await app.addPass('new kernel');
  await app.setSource(source);
  await rename(name);
}

async function rename(name) {
  await page.keyboard.press('F2');
  await app.fill('Name of the pass', name);
}

/** Red goes from 10 to 11 to 22. */
async function addThenDouble() {
  await startOver(app, ADD);
  await rename('add');
  await addNew('double', DOUBLE);
  await shown('after').toEqual([22, 20, 30]);
}

describe('passes', () => {
  test('each shows its own before and after, and they can be switched off, moved and removed', async () => {
    await addThenDouble();
    await pass('double').click();
    await shown('before').toEqual([11, 20, 30]);
    await page.keyboard.press('ArrowUp');
    await shown('after').toEqual([11, 20, 30]);
    expect(await app.colour('before')).toEqual(INPUT_COLOUR);
    expect(await app.source()).toContain('amount');

    await page.keyboard.press('Space');
    await page.keyboard.press('Home');
    await shown('after').toEqual([20, 20, 30]);
    await page.getByLabel('Run add').check();
    await pass('double').dragTo(pass('add'));
    await shown('after').toEqual([21, 20, 30]);
    expect(await passNames()).toEqual(['double', 'add']);

    await pass('double').click();
    await page.keyboard.press('Delete');
    await shown('after').toEqual([11, 20, 30]);
    await page.keyboard.press('ControlOrMeta+Z');
    await page.keyboard.press('ControlOrMeta+Z');
    await eventually(passNames).toEqual(['add', 'double']);
  });

  test('one takes an earlier output, whose renaming it follows; its errors lead to its own tab', async () => {
    await addThenDouble();
    await addNew('mix', pointKernel('p.y = other[0].x;', 'global const uchar4 *other'));
    await app.bind('other', 'add.dst');
    await shown('after').toEqual([22, 11, 30]);
    await pass('mix').click({ button: 'right' });
    await page.getByRole('menuitemcheckbox', { name: 'The original picture' }).click();
    await shown('after').toEqual([10, 11, 30]);

    await pass('add').click();
    await rename('double');
    await page.getByText('Another pass is named double.').waitFor();
    await rename('lift');
    await app.setSource(pointKernel('p.x = missing;'));
    await pass('mix').click();
    expect(await binding('other').inputValue()).toBe('lift.dst');
    await pass('lift').getByRole('img', { name: 'error' }).waitFor();
    expect(await page.locator('.squiggly-error').count()).toBe(0);
    await page.getByRole('list', { name: 'Problems' }).getByText('line 5').click();
    await page.locator('.squiggly-error').waitFor();
    expect(await app.source()).toContain('missing');
  });

  test('while a late one is broken the last good result stays, and earlier ones can still be adjusted', async () => {
    await addThenDouble();
    const stale = page.getByRole('region', { name: 'Viewer' }).getByText('Stale');
    for (const name of ['one', 'two', 'three']) {
      await app.setSource(pointKernel(`p.x = ${name};`));
      await page.getByRole('list', { name: 'Problems' }).getByText(`${name} is not declared`).waitFor();
    }
    await stale.waitFor();
    // Another zoom needs the pixels from the host again.
    await page.getByRole('img', { name: 'Before and after' }).press('=');
    await page.locator('canvas[aria-busy=false]').waitFor();
    expect(await page.getByText('Last view').count()).toBe(0);
    expect(await app.colour('after')).toEqual([22, 20, 30]);

    await pass('add').click();
    await app.bind('amount', '5');
    await shown('after').toEqual([15, 20, 30]);
    expect(await stale.count()).toBe(0);
  });

  test('those of one source are listed, and each has its own bindings and repeats', async () => {
    const kernel = pointKernel('p.x += amount;', 'int amount');
    await startOver(app, `// @arg amount = 1\n// @pass first point\n// @pass second point\n${kernel}`);
    await shown('after').toEqual([12, 20, 30]);
    await pass('second').click();
    await app.bind('amount', '5');
    await shown('after').toEqual([16, 20, 30]);
    await app.bind('src', 'previous(dst)');
    await app.fill('Repeat', '3');
    await shown('after').toEqual([26, 20, 30]);
    expect(await app.colour('before')).toEqual([11, 20, 30]);
    await pass('first').click();
    expect(await binding('amount').inputValue()).toBe('1');
  });

  test('those of a loop are bracketed, and each shows its last round', async () => {
    const lines = [
      'arg amount = 1',
      'pass start point',
      'loop 3',
      'pass a point',
      'arg src = previous(b.dst)',
      'pass b point',
      'endloop',
      'pass end point',
    ];
    await startOver(app, lines.map((line) => `// @${line}\n`).join('') + pointKernel('p.x += amount;', 'int amount'));
    await shown('after').toEqual([18, 20, 30]);
    await pass('b').click();
    await shown('after').toEqual([17, 20, 30]);
    expect(await app.colour('before')).toEqual([16, 20, 30]);
    const descriptions = await Promise.all(
      ['start', 'a', 'b'].map((name) => pass(name).getAttribute('aria-description')),
    );
    expect(descriptions).toEqual([null, 'in the loop of a, b', 'in the loop of a, b']);
    await pass('a').getByTitle('Launched 3 times, in 3 rounds of its loop').waitFor();
    await page.screenshot({ path: 'test-results/passes-loop.png' });
  });

  test('a source of several first shows its sliders, which hold for all of its passes', async () => {
    const kernel = pointKernel('p.x += amount;', 'int amount');
    await startOver(app, `// @arg amount = 1 [0..9]\n// @pass first point\n// @pass second point\n${kernel}`);
    await app.bind('amount', '4');
    await shown('after').toEqual([18, 20, 30]);
    expect(await binding('src').count()).toBe(0);
    await pass('first').click();
    await app.bind('amount', '2');
    await pass('Whole pipeline').click();
    await shown('after').toEqual([16, 20, 30]);

    await pass('second').click();
    await button('Reset amount').click();
    await shown('after').toEqual([13, 20, 30]);
  });

  test('a buffer of structs shows as a table with named columns', async () => {
    await startOver(app);
    await app.addPass('new kernel');
    await app.setSource(`typedef struct { int red; float half_green; } Row;
      // @arg rows = output(2)
      // @global 2
      kernel void list(global const uchar4 *src, global Row *rows) {
        rows[get_global_id(0)] = (Row){src[0].x, src[0].y / 2.0f};
      }`);
    const viewer = page.getByRole('region', { name: 'Viewer' });
    await eventually(() => viewer.innerText()).toMatch(/red\s+half_green[^]*245\s+117\.5/);
  });
});

test('a drag of a slider is one step of undo, apart from the text’s own', async () => {
  await startOver(app, ADD);
  await app.bind('amount', '2');
  const { x, y, width, height } = await page.getByRole('slider', { name: 'amount' }).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width + 20, y + height / 2, { steps: 5 });
  await page.mouse.up();
  await shown('after').toEqual([110, 20, 30]);
  await page.keyboard.press('ControlOrMeta+Z');
  await shown('after').toEqual([12, 20, 30]);
  await page.keyboard.press('ControlOrMeta+Shift+Z');
  await shown('after').toEqual([110, 20, 30]);

  await page.getByRole('textbox', { name: 'Kernel source' }).press('ControlOrMeta+Z');
  await shown('after').toEqual([245, 235, 225]);
});

describe('tabs', () => {
  /** As editors save: to another file, which is then renamed. */
  function saveElsewhere(name, text) {
    writeFileSync(app.path('swap'), text);
    renameSync(app.path('swap'), app.path(name));
  }

  test('a lone kernel follows the tab in front, and each tab keeps its bindings', async () => {
    await startOver(app, ADD);
    await app.bind('amount', '7');
    await page.keyboard.press('ControlOrMeta+N');
    await shown('after').toEqual([245, 235, 225]);
    await tab('untitled.cl').click();
    await shown('after').toEqual([17, 20, 30]);
    await page.keyboard.press('ControlOrMeta+W');
    await button('Don’t Save').click();
    await shown('after').toEqual([245, 235, 225]);
    expect(await tab('untitled.cl').count()).toBe(0);
  });

  test('a file or header that another editor changes is reloaded, but never over unsaved edits', async () => {
    await startOver(app);
    const source = (green) => `#include "red.h"\n${pointKernel(`p.x = RED; p.y = ${green};`)}`;
    saveElsewhere('outside.cl', source(1));
    saveElsewhere('red.h', '#define RED 5\n');
    await app.drop(app.path('outside.cl'));
    await button('Run it').click();
    await shown('after').toEqual([5, 1, 30]);
    rmSync(app.path('red.h'));
    await app.until('Failed');
    saveElsewhere('red.h', '#define RED 4\n');
    await shown('after').toEqual([4, 1, 30]);

    await app.drop(app.path('red.h'));
    await tab('red.h').waitFor();
    saveElsewhere('red.h', '#define RED 6\n');
    await shown('after').toEqual([6, 1, 30]);
    saveElsewhere('outside.cl', source(2));
    await shown('after').toEqual([6, 2, 30]);

    await tab('outside.cl').click();
    await app.setSource(source(1));
    saveElsewhere('outside.cl', source(3));
    await button('Keep Mine').waitFor();
    expect(await app.source()).toContain('p.y = 1');
    await button('Reload').click();
    await shown('after').toEqual([6, 3, 30]);

    rmSync(app.path('outside.cl'));
    await page.getByText('outside.cl cannot be read').waitFor();
    expect(await app.source()).toContain('p.y = 3');
  });
});
