import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readImage } from '../../dist/index.js';
import { flatPicture, pointKernel, SIZE } from './samples.js';
import { eventually, INPUT_COLOUR, shareApp, startOver } from './shared-app.js';

let app, page;
shareApp((launched) => ({ page } = app = launched));

const shown = (side) => eventually(() => app.colour(side));
const button = (name) => page.getByRole('button', { name, exact: true });

describe('kernel files', () => {
  test('one from disk is planned, and runs only after Run, whatever is edited first', async () => {
    await startOver(app);
    writeFileSync(app.path('opened.cl'), pointKernel('p.x = red;', 'int red'));
    await app.drop(app.path('opened.cl'));
    await app.bind('red', '4 * 10');
    await page.getByRole('row', { name: 'red' }).getByText('40', { exact: true }).waitFor();
    await app.until('Not run');
    expect(await page.getByRole('contentinfo').innerText()).not.toContain('Kernel');

    await button('Run').click();
    await shown('after').toEqual([40, 20, 30]);
    await app.bind('red', '41');
    await shown('after').toEqual([41, 20, 30]);
  });

  test('one with a byte-order mark and CRLF finds its header, and is saved with its line endings', async () => {
    await startOver(app);
    const source = `#include "red.h"\n${pointKernel('p.x = RED;')}`.replaceAll('\n', '\r\n');
    writeFileSync(app.path('red.h'), '#define RED 66\n');
    writeFileSync(app.path('windows.cl'), `\ufeff${source}`);
    await app.answerDialogs(app.path('windows.cl'));
    await app.command('file.open');
    await button('Run it').click();
    await shown('after').toEqual([66, 20, 30]);

    await app.command('view.editor');
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type('// é');
    await eventually(() => page.title()).toBe('● windows.cl — Kernelscope');
    await page.keyboard.press('ControlOrMeta+S');
    await eventually(() => page.title()).toBe('windows.cl — Kernelscope');
    expect(readFileSync(app.path('windows.cl'), 'utf8')).toBe(`${source}// é`);
  });

  test('bytes in Latin-1 and Shift-JIS outlast an edit', async () => {
    await startOver(app);
    const source = `// Gr\xf6\xdfe \x83\x65\x83\x58\x83\x67\n${pointKernel('p.x = 5;')}`;
    writeFileSync(app.path('old.cl'), source, 'latin1');
    await app.drop(app.path('old.cl'));
    await button('Run it').click();
    await shown('after').toEqual([5, 20, 30]);
    await app.command('view.editor');
    await page.keyboard.type('/**/');
    await page.keyboard.press('ControlOrMeta+S');
    await eventually(() => readFileSync(app.path('old.cl'), 'latin1')).toBe(`/**/${source}`);
  });

  test('what is typed after New Kernel takes the place of the template, even if the source was hidden', async () => {
    await startOver(app);
    await app.command('view.toggle-source');
    await page.keyboard.press('ControlOrMeta+N');
    await page.keyboard.insertText('// mine');
    await eventually(() => app.source()).toBe('// mine');
  });

  test('unsaved text is asked about before closing or replacing it, and outlasts a failed save', async () => {
    const source = pointKernel('p.x = 1;');
    await startOver(app, source);
    await shown('after').toEqual([1, 20, 30]);
    await app.electron.evaluate(({ app }) => app.quit());
    await button('Cancel').click();

    await app.answerDialogs(app.path('flat.npy/inside-a-file.cl'));
    await app.command('file.close-all');
    await button('Save').click();
    await page.getByRole('alert').getByText('Cannot write').waitFor();
    await page.getByRole('alert').getByLabel('Dismiss').click();

    await app.answerDialogs(app.path('kept'));
    await app.command('file.close-all');
    await button('Save').click();
    await shown('after').toEqual([245, 235, 225]);
    expect(readFileSync(app.path('kept.cl'), 'utf8')).toBe(source);
  });
});

describe('pictures', () => {
  test.each(['png', 'npy', 'tif'])('a result exported as .%s reads back exactly', async (ending) => {
    await startOver(app, pointKernel('p = (uchar4)(x, y, 7, 255);'));
    await eventually(async () => (await app.colour('after'))[2]).toBe(7);
    await app.answerDialogs(app.path(`result.${ending}`));
    await page.keyboard.press('ControlOrMeta+E');
    await page.getByText(`to result.${ending}`).waitFor();
    const { width, height, channels, data } = await readImage(app.path(`result.${ending}`));
    const pixel = (index) => [index % width, Math.floor(index / width), 7, 255].slice(0, channels);
    expect({ width, height }).toEqual(SIZE);
    expect([...data]).toEqual(Array.from({ length: width * height }, (_, index) => pixel(index)).flat());
  });

  test('Export takes the value that is being typed, and runs it first', async () => {
    await startOver(app, pointKernel('p.x = red;', 'int red'));
    await app.bind('red', '1');
    await shown('after').toEqual([1, 20, 30]);
    await page.getByLabel('Binding of red').fill('2');
    await app.answerDialogs(app.path('typed.npy'));
    await page.keyboard.press('ControlOrMeta+E');
    await page.getByText('to typed.npy').waitFor();
    expect((await readImage(app.path('typed.npy'))).data[0]).toBe(2);
  });

  test('one that changes on disk is read again, with its pages', async () => {
    await startOver(app);
    flatPicture(app.path('flat.npy'), [1, 2, 3], [4, 5, 6]);
    await page.getByRole('slider', { name: 'Slice' }).waitFor();
    await shown('before').toEqual([1, 2, 3]);
    await shown('after').toEqual([254, 253, 252]);
  });

  test('a damaged one is named, and the work stays', async () => {
    await startOver(app);
    writeFileSync(app.path('cut.npy'), readFileSync(app.path('flat.npy')).subarray(0, 1000));
    await app.drop(app.path('cut.npy'));
    await page.getByRole('alert').getByText('cut.npy').waitFor();
    await page.getByRole('alert').getByLabel('Dismiss').click();
    expect(await button('Input picture').innerText()).toBe('flat.npy');
    expect(await app.colour('before')).toEqual(INPUT_COLOUR);
  });

  test('a raw dump asks for its layout until that fits', async () => {
    await startOver(app);
    const row = Buffer.concat([Buffer.alloc(30, 90), Buffer.alloc(2, 255)]);
    writeFileSync(app.path('dump_30x40.raw'), Buffer.concat([Buffer.alloc(5), ...Array(40).fill(row)]));
    await app.drop(app.path('dump_30x40.raw'));
    await page.getByRole('spinbutton', { name: 'Offset' }).fill('5');
    await app.fill('Pitch', '64');
    await page.getByRole('dialog').getByRole('alert').waitFor();
    await app.fill('Pitch', '32');
    await shown('after').toEqual([165, 165, 165]);
  });

  test('a stack gets a slider', async () => {
    await startOver(app);
    await app.drop(flatPicture(app.path('stack.npy'), [1, 1, 1], [2, 2, 2], [3, 4, 5]));
    await page.getByRole('slider', { name: 'Slice' }).press('End');
    await shown('after').toEqual([252, 251, 250]);
  });

  test('one is pasted from the clipboard', async () => {
    await startOver(app);
    await app.electron.evaluate(({ clipboard, nativeImage }, size) => {
      const bgra = Buffer.alloc(4 * size.width * size.height, Buffer.from([50, 100, 200, 255]));
      clipboard.writeImage(nativeImage.createFromBitmap(bgra, size));
    }, SIZE);
    await page.keyboard.press('ControlOrMeta+V');
    await shown('after').toEqual([55, 155, 205]);
  });
});

test('the Export menu writes host code with the bindings of the table, and leaves the result on show', async () => {
  await startOver(app, pointKernel('p.x = red;', 'int red'));
  await app.bind('red', '77');
  await shown('after').toEqual([77, 20, 30]);
  mkdirSync(app.path('exports'));
  await app.answerDialogs(app.path('exports'));
  await button('Export').click();
  await page.getByRole('menuitem', { name: 'Export Host Code for C…' }).click();
  const notice = await page.getByText(/^Exported to .*-c\. /).innerText();
  const folder = /^Exported to (.*)\. Its/.exec(notice)[1];
  execFileSync('sh', [join(folder, 'run.sh')]);
  expect([...(await readImage(join(folder, 'dst.npy'))).data.subarray(0, 3)]).toEqual([77, 20, 30]);
  await app.until('Up to date');
  await shown('after').toEqual([77, 20, 30]);
});

describe('the page', () => {
  const call = (method, ...parameters) =>
    page.evaluate((message) => window.kernelscope.call(...message), [method, parameters]);
  const codeOf = (outcome) => (outcome.ok ? codeOf(outcome.value) : outcome.findings[0].code);

  test.each([
    ['an unknown method', 'constructor'],
    ['a request without passes', 'run', { passes: [] }],
    ['a request with an unknown field', 'plan', { passes: [{ source: '' }], extra: 1 }],
    ['a number for a path', 'readKernel', 3],
    ['too many parameters', 'stop', 1],
    ['an empty rectangle', 'holdCapture', { x: 0, y: 0, width: 0, height: 2 }],
  ])('is refused %s', async (_, ...message) => {
    expect(codeOf(await call(...message))).toBe('message-refused');
  });

  test('cannot write to a path that the user did not choose', async () => {
    const path = app.path('unchosen.png');
    const sample = (await call('holdSample')).value.value;
    for (const message of [
      ['writeText', path, 'a'],
      ['save', sample, path],
      ['readKernel', path],
    ]) {
      expect(codeOf(await call(...message))).toBe('path-not-chosen');
    }
    expect(existsSync(path)).toBe(false);
  });

  test('is the only one whose messages are heard', async () => {
    const outcome = await app.electron.evaluate(async ({ app, BrowserWindow }) => {
      const other = new BrowserWindow({
        show: false,
        webPreferences: { preload: `${app.getAppPath()}/dist/preload.cjs` },
      });
      await other.loadURL('data:text/html,');
      return other.webContents.executeJavaScript("kernelscope.call('devices', [])").finally(() => other.destroy());
    });
    expect(codeOf(outcome)).toBe('message-refused');
  });

  test('has no Node, runs no inline script, opens no window and gets no permission but the camera', async () => {
    const seen = await page.evaluate(async () => {
      document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
      const state = async (name) => (await navigator.permissions.query({ name })).state;
      return {
        node: [typeof require, typeof process],
        ran: 'ran' in window,
        opened: window.open('about:blank'),
        permissions: await Promise.all(['camera', 'microphone', 'geolocation'].map(state)),
      };
    });
    expect(seen).toEqual({
      node: ['undefined', 'undefined'],
      ran: false,
      opened: null,
      permissions: ['granted', 'denied', 'denied'],
    });
    expect(app.errors.splice(0)).toEqual([expect.stringContaining('Content Security Policy')]);
  });

  // This comes last: Playwright goes on waiting for the navigation that was prevented.
  test('cannot navigate away', async () => {
    const prevented = app.electron.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      return new Promise((resolve) => {
        webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
        void webContents.executeJavaScript("location.href = 'main.css'");
      });
    });
    expect(await prevented).toBe(true);
  });
});
