import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pointKernel } from './samples.js';
import { eventually, INPUT_COLOUR, shareApp, startOver } from './shared-app.js';

let app, page;
shareApp((launched) => ({ page } = app = launched));

const after = () => eventually(() => app.colour('after'));
const problems = () => page.getByRole('list', { name: 'Problems' }).getByRole('listitem');
const binding = (name) => page.getByLabel(`Binding of ${name}`, { exact: true });
const row = (name) => page.getByRole('row', { name, exact: true });
const button = (name) => page.getByRole('button', { name, exact: true });
const WITH_RED = pointKernel('p.x = red;', 'int red');

test('the first launch has run the example, and its slider changes the picture', async () => {
  const canvas = page.getByRole('img', { name: 'Before and after' });
  const painted = () => canvas.evaluate((element) => element.toDataURL());
  await page.locator('canvas[aria-busy=false]').waitFor();
  const first = await painted();
  expect(await problems().count()).toBe(0);
  await page.getByRole('slider', { name: 'radius' }).press('End');
  expect(await binding('radius').inputValue()).toBe('15');
  await eventually(async () => (await painted()) !== first).toBe(true);
});

test('an edit runs by itself; a broken one gets a squiggle and leaves the last result, marked stale', async () => {
  await startOver(app, pointKernel('p.xyz = p.zyx;'));
  await after().toEqual([30, 20, 10]);
  expect(await app.colour('before')).toEqual(INPUT_COLOUR);

  await app.setSource(pointKernel('p.x = missing;'));
  await app.until('Failed');
  expect(await problems().first().innerText()).toMatch(/missing[^]*line 5/);
  const squiggle = await page.locator('.squiggly-error').boundingBox();
  const line = await page.locator('.view-line', { hasText: 'missing' }).boundingBox();
  expect(squiggle.y).toBe(line.y);
  await page.getByRole('region', { name: 'Viewer' }).getByText(/stale/i).waitFor();
  expect(await app.colour('after')).toEqual([30, 20, 10]);
  expect(await binding('src').inputValue()).toBe('input');

  await app.setSource(pointKernel('p.x = 99;'));
  await after().toEqual([99, 20, 30]);
  await eventually(() => page.locator('.squiggly-error').count()).toBe(0);
  expect(await page.getByText(/stale/i).count()).toBe(0);
});

test('with Live off an edit waits for Run, which also takes what is typed in a field', async () => {
  await startOver(app);
  await button('Live').click();
  await app.setSource(WITH_RED);
  await binding('red').fill('77');
  await app.until('Not run');
  expect(await app.colour('after')).toEqual([245, 235, 225]);
  await page.keyboard.press('ControlOrMeta+Enter');
  await after().toEqual([77, 20, 30]);
  await button('Live').click();
});

test('a slider moved faster than the kernel runs ends on its last value, and keeps its range', async () => {
  await startOver(app, WITH_RED);
  await app.bind('red', '100');
  const slider = page.getByRole('slider', { name: 'red' });
  await after().toEqual([100, 20, 30]);
  for (let step = 0; step < 40; step++) await slider.press('ArrowLeft');
  await after().toEqual([60, 20, 30]);
  await slider.press('Home');
  await slider.press('End');
  await after().toEqual([255, 20, 30]);
});

test('bindings are kept by name while the signature changes, until they are reset', async () => {
  await startOver(app, WITH_RED);
  await app.bind('red', '200');
  await after().toEqual([200, 20, 30]);
  await app.setSource(pointKernel('p.y = 1;'));
  await after().toEqual([10, 1, 30]);
  await app.setSource(
    `// @arg blue = 7\n// @arg red = 5\n${pointKernel('p.x = red; p.z = blue;', 'int blue, float red')}`,
  );
  await after().toEqual([200, 20, 7]);
  expect(await row('blue').innerText()).toContain('source');
  expect(await row('width').innerText()).toContain('inferred');
  await button('Reset red').click();
  await after().toEqual([5, 20, 7]);
});

test('a fix does not wait for the deadline of a kernel that hangs', async () => {
  await startOver(app);
  await app.command('view.build');
  await app.fill('Deadline in seconds', '3600');
  await app.setSource(pointKernel('while (((volatile global uchar *)src)[0] == 10);'));
  await page.getByRole('progressbar').waitFor();
  await app.setSource(pointKernel('p.x = 1;'));
  await after().toEqual([1, 20, 30]);
  expect(await page.locator('.problem > .error').count()).toBe(0);
});

test.each([
  ['crashes', 'if (trip) dst[(size_t)trip << 40] = p;', /crash/i, () => {}],
  ['is stopped', 'while (((volatile global uchar *)src)[0] == 10 * trip);', /stop/i, () => button('Stop').click()],
  ['outlasts its deadline', 'while (((volatile global uchar *)src)[0] == 10 * trip);', /\b1(\.0)? s/, () => {}, '1'],
])('a kernel that %s costs one error, and the next run works', async (_, fault, told, intervene, deadline) => {
  const setDeadline = async (seconds) => {
    await page.getByRole('tab', { name: 'Build' }).click();
    await app.fill('Deadline in seconds', seconds);
    await page.getByRole('tab', { name: 'Arguments' }).click();
  };
  await startOver(app, `// @arg trip = 0\n${pointKernel(`p.x = red; ${fault}`, 'int red, int trip')}`);
  await app.bind('red', '123');
  await after().toEqual([123, 20, 30]);
  await setDeadline(deadline ?? '100');

  await app.bind('trip', '1');
  await intervene();
  await app.until('Failed');
  expect(await problems().allInnerTexts()).toEqual([expect.stringMatching(told)]);
  expect(await app.colour('after')).toEqual([123, 20, 30]);

  await setDeadline('100');
  await app.bind('trip', '0');
  await app.until('Up to date');
  expect(await binding('red').inputValue()).toBe('123');
  await app.bind('red', 'width');
  await after().toEqual([48, 20, 30]);
  expect(await app.colour('before')).toEqual(INPUT_COLOUR);
});

test('the mask grid, vector fields and a definition each reach the kernel', async () => {
  const source = pointKernel('p.x = mask[4]; p.y = tint.y; p.z = BLUE;', 'constant float *mask, float2 tint');
  await startOver(app, `// @arg mask = [[0, 0, 0], [0, 1, 0], [0, 0, 0]]\n// @arg tint = [1, 2]\n${source}`);
  await app.until('Failed');
  await page.getByRole('tab', { name: 'Build' }).click();
  await app.fill('New definition', '-DFOUR=4 -DBLUE=FOUR+5');
  await after().toEqual([1, 2, 9]);
  expect(await page.getByLabel('definition 2', { exact: true }).inputValue()).toBe('BLUE=FOUR+5');
  await page.getByRole('tab', { name: 'Arguments' }).click();
  await app.fill('mask row 2 column 2', '50');
  await app.fill('tint.y', '60');
  await after().toEqual([50, 60, 9]);
  await button('Presets for mask').click();
  await page.getByRole('menuitem', { name: 'Sharpen' }).click();
  await after().toEqual([5, 60, 9]);
  await app.bind('mask', '[0, 0, 0, 0, 7]');
  await after().toEqual([7, 60, 9]);
  await button('Presets for mask').click();
  await page.getByRole('menuitem', { name: 'Sharpen' }).click();
  await eventually(() => page.getByLabel('Binding of mask', { exact: true }).inputValue()).toBe('[0, -1, 3, -1, 0]');
});

test('an include folder may be in quotes, and a finding in a header opens it at its line', async () => {
  mkdirSync(app.path('my headers'));
  writeFileSync(app.path('my headers/level.cl'), `${'\n'.repeat(80)}int level(void) {\n  return 7\n}\n`);
  await startOver(app, `#include "level.cl"\n${pointKernel('p.x = level();')}`);
  await app.until('Failed');
  await page.getByRole('tab', { name: 'Build' }).click();
  await app.fill('New include folder', `"${app.path('my headers')}"`);
  await button('level.cl:82').click();
  await eventually(() => app.source()).toContain('return 7');
  await page.screenshot({ path: 'test-results/header.png' });
  await page.getByRole('textbox', { name: 'Kernel source' }).press('End');
  await page.keyboard.type(';');
  await app.command('file.save');
  await after().toEqual([7, 20, 30]);
});

test('a name typed in the list of passes takes that entry before those that contain it', async () => {
  await startOver(app);
  await app.addPass('threshold');
  await page.getByRole('tab', { name: /^threshold\.cl/ }).waitFor();
});

test('the sampler menu changes what lies past the edge', async () => {
  await startOver(
    app,
    `kernel void outside(read_only image2d_t src, write_only image2d_t dst, sampler_t edge) {
       int2 at = (int2)(get_global_id(0), get_global_id(1));
       write_imageui(dst, at, (uint4)(read_imageui(src, edge, at - 1000).xyz + 1, 255));
     }`,
  );
  await after().toEqual([11, 21, 31]);
  await button('Settings of edge').click();
  await page.getByRole('menuitemcheckbox', { name: 'clamp', exact: true }).click();
  await after().toEqual([1, 1, 1]);
});

test('one of several kernels is chosen from a list, and renaming it leaves one running', async () => {
  const first = pointKernel('p.x = 1;', '', 'first');
  await startOver(app, first + pointKernel('p.x = 2;', '', 'second'));
  await after().toEqual([1, 20, 30]);
  await page.getByRole('combobox', { name: 'Kernel', exact: true }).selectOption('second');
  await after().toEqual([2, 20, 30]);
  await app.setSource(pointKernel('p.x = 3;', '', 'renamed'));
  await after().toEqual([3, 20, 30]);
});

test('a missing definition and a missing include each offer a field', async () => {
  mkdirSync(app.path('headers'));
  writeFileSync(app.path('headers/green.h'), '#define GREEN 8\n');
  await startOver(app, `#include "green.h"\n${pointKernel('p.x = RED; p.y = GREEN;')}`);
  await app.answerDialogs(app.path('headers'));
  await problems()
    .getByRole('button', { name: /folder/i })
    .click();
  await problems().getByRole('button', { name: /RED/ }).click();
  await app.fill('RED =', '7');
  await after().toEqual([7, 8, 30]);
});

test('a kernel pasted from a string literal is unquoted on request', async () => {
  const lines = pointKernel('p.x = 99;').split('\n');
  await startOver(app, `const char *source =\n${lines.map((line) => `"${line}\\n"`).join('\n')};`);
  await problems().getByRole('button', { name: 'Unquote the source' }).click();
  await after().toEqual([99, 20, 30]);
});

test('an OpenCV matrix is one row, which opens', async () => {
  await startOver(
    app,
    `kernel void half_of(global const uchar *srcptr, int src_step, int src_offset,
                         global uchar *dstptr, int dst_step, int dst_offset, int rows, int cols) {
       int x = get_global_id(0), y = get_global_id(1);
       if (x < cols && y < rows) dstptr[dst_offset + y * dst_step + x] = srcptr[src_offset + y * src_step + x] / 2;
     }`,
  );
  await after().toEqual([9, 9, 9]);
  expect(await page.getByRole('table', { name: 'Arguments' }).getByRole('rowheader').count()).toBe(2);
  await button('dst_step, dst_offset, rows, cols').click();
  expect(await row('dst_step').innerText()).toContain('48');
});

test('printf goes to the Output pane as plain text', async () => {
  await startOver(app, pointKernel('if (x + y == 0) printf("<b>red %d</b>\\n", p.x);'));
  await page.getByRole('tab', { name: 'Output' }).click();
  await eventually(() => page.getByRole('region', { name: 'printf' }).innerText()).toContain('<b>red 10</b>');
});

test('the editor completes and explains built-ins', async () => {
  await startOver(app, '\n');
  await page.keyboard.type('get_global_si');
  await page.locator('.suggest-widget').getByText('get_global_size', { exact: true }).waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.type('(');
  await page.locator('.parameter-hints-widget').getByText('uint dimension').waitFor();
  await page.keyboard.press('Escape');
  await page.locator('.view-line').getByText('get_global_size').hover();
  await page.locator('.monaco-hover').getByText('How many work-items there are').waitFor();
});

test('the palette runs a command, here the one that lists the device’s limits', async () => {
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.getByRole('combobox', { name: 'Command' }).fill('device det');
  await page.keyboard.press('Enter');
  const [{ limits }] = await page.evaluate(async () => {
    const { devices, preferred } = (await window.kernelscope.call('devices', [])).value.value;
    return devices.slice(preferred);
  });
  const details = await page.getByRole('dialog', { name: 'Devices' }).innerText();
  expect(details).toContain(`${limits.workGroupSize} work-items`);
  expect(details).toContain('UNORM_INT8');
  await page.keyboard.press('Escape');
});
