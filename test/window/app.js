// Starts the real app for a test, and does what a user does in it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { ensureDisplay } from '../../scripts/display.js';
import { electronArguments, electronPath } from '../../scripts/electron.js';

/** Only ends a stuck test: kernels compile slowly on a busy machine. */
export const PATIENCE = { timeout: 60_000 };

export const newFolder = () => mkdtempSync(join(tmpdir(), 'kernelscope-test-'));

/**
 * The inspector holds an answer only weakly, and loses it if the work interrupted a busy main process and garbage is
 * collected before that goes idle. Work that waits for a timer is held by the timer.
 */
function evaluateWhenIdle(electron) {
  const evaluate = electron.evaluate.bind(electron);
  const later = (work) => `return new Promise((next) => setTimeout(next)).then(() => (${work})(electron, value))`;
  electron.evaluate = (work, value) => evaluate(new Function('electron', 'value', later(work)), value);
}

export class App {
  /** What the page threw or logged as an error. */
  errors = [];

  constructor(electron, page, folder) {
    Object.assign(this, { electron, page, folder, process: electron.process() });
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  /** A path in a folder that goes when the app is closed. */
  path(name) {
    return join(this.folder, name);
  }

  async resize(width, height) {
    await this.electron.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
      [width, height],
    );
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  /** Clicks the item of the menu bar that has this command id once it is enabled, and waits for the page to get it. */
  command(id) {
    return this.electron.evaluate(async ({ BrowserWindow, Menu }, wanted) => {
      const item = () => Menu.getApplicationMenu()?.getMenuItemById(wanted);
      for (let tries = 0; tries < 3000 && !item()?.enabled; tries++) await new Promise((next) => setTimeout(next, 20));
      if (!item()?.enabled) throw new Error(`The menu has no enabled item ${wanted}.`);
      const [{ webContents }] = BrowserWindow.getAllWindows();
      item().click();
      // This queues behind the command, which a key or a drop could overtake.
      await webContents.executeJavaScript('0');
    }, id);
  }

  /** Drops whatever is unsaved. */
  async closeAll() {
    await this.command('file.close-all');
    const discard = this.page.getByRole('button', { name: 'Don’t Save' });
    if (await discard.count()) await discard.click();
  }

  /** The system's file dialogs cannot be driven, so this answers them from now on. */
  answerDialogs(path) {
    return this.electron.evaluate(({ dialog }, answer) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [answer] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: answer });
    }, path);
  }

  /** Drags files in from the desktop. */
  async drop(...files) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'dragOver', 'dragOver', 'drop']) {
      await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 200, data });
    }
    await devtools.detach();
  }

  /** Replaces the editor's text by pasting over it: with `key`, after that is pressed and before any answer can come. */
  async setSource(source, key) {
    const editor = this.page.getByRole('textbox', { name: 'Kernel source' });
    await editor.press('ControlOrMeta+A');
    // Apps that share a display share its clipboard, so the text does not go by way of that.
    await editor.evaluate(
      (element, [text, key]) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', text);
        const paste = () =>
          element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
        if (key) addEventListener('keydown', () => setTimeout(paste), { capture: true, once: true });
        else paste();
      },
      [source, key],
    );
    if (key) await editor.press(key);
  }

  /** The text in the editor, as far as it is on screen. */
  async source() {
    const lines = await this.page
      .locator('.view-line')
      .evaluateAll((all) => all.toSorted((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent));
    return lines.join('\n').replaceAll('\u00a0', ' ');
  }

  /** Chooses from the Add Pass list. */
  async addPass(words) {
    await this.page.keyboard.press('ControlOrMeta+Shift+A');
    await this.page.getByRole('dialog').getByRole('combobox').fill(words);
    await this.page.keyboard.press('Enter');
  }

  async fill(label, text) {
    const field = this.page.getByLabel(label, { exact: true });
    await field.fill(text);
    await field.press('Enter');
  }

  bind(name, binding) {
    return this.fill(`Binding of ${name}`, binding);
  }

  /** Waits for the status bar to say `Up to date`, `Failed`, `Not run`, ... */
  until(activity) {
    return this.page.locator(`[data-activity="${activity}"]`).waitFor();
  }

  /** The colour on screen in the middle of the `before` or `after` half of the viewer. */
  colour(side) {
    return this.page.getByRole('img', { name: 'Before and after' }).evaluate(
      (canvas, share) => {
        const { data } = canvas.getContext('2d').getImageData(canvas.width * share, canvas.height / 2, 1, 1);
        return [...data.subarray(0, 3)];
      },
      side === 'before' ? 0.25 : 0.75,
    );
  }

  /** Quits without asking about unsaved work. */
  async close() {
    if (this.process.exitCode === null && !this.process.signalCode && !this.process.killed) {
      await this.electron.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()[0]?.removeAllListeners('close'),
      );
      await this.electron.close();
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** `args` are Chromium's switches and files to open. Given an earlier app's `folder`, it has that one's profile. */
export async function launchApp({ args = [], env = {}, size = [1280, 720], folder = newFolder() } = {}) {
  await ensureDisplay();
  const electron = await _electron.launch({
    executablePath: electronPath(),
    args: electronArguments([`--user-data-dir=${join(folder, 'profile')}`, ...args]),
    env: { ...process.env, ...env },
    // Playwright would otherwise force the light scheme, whatever the View menu says.
    colorScheme: null,
    ...PATIENCE,
  });
  evaluateWhenIdle(electron);
  const app = new App(electron, await electron.firstWindow(), folder);
  // The menu bar takes its room from the page, and is there once the page has drawn.
  await app.page.getByRole('button', { name: 'Run', exact: true }).waitFor();
  if (size) await app.resize(...size);
  return app;
}
