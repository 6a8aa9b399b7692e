import { fileURLToPath } from 'node:url';
import { BrowserWindow, Menu, nativeTheme, type WebContents } from 'electron';
import { EVENT_CHANNEL } from '../../common/ipc-channels.js';
import type { WindowEvent } from '../../common/ipc.js';
import type { Picture, Rect } from '../../common/picture.js';
import { confine, PAGE_URL } from './page.js';
import { keepPlace, lastPlace } from './window-place.js';

export class WorkbenchWindow {
  readonly frame: BrowserWindow;
  readonly page: WebContents;
  /** The page is asked before the window closes. */
  guarded = false;

  constructor() {
    const { maximized, ...bounds } = lastPlace();
    Menu.setApplicationMenu(null);
    this.frame = new BrowserWindow({
      title: 'Kernelscope',
      ...bounds,
      minWidth: 900,
      minHeight: 560,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1d21' : '#ffffff',
      webPreferences: {
        preload: fileURLToPath(new URL('preload.cjs', import.meta.url)),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    });
    if (maximized) this.frame.maximize();
    this.page = this.frame.webContents;
    confine(this.page);

    this.frame.on('close', (event) => {
      keepPlace(this.frame);
      if (!this.guarded) return;
      event.preventDefault();
      this.send({ kind: 'close-asked' });
    });
    this.frame.on('unresponsive', () => (this.guarded = false));
    this.frame.on('responsive', () => (this.guarded = true));
    this.page.on('render-process-gone', (_, { reason }) => {
      this.guarded = false;
      // Linux ends a process that is out of memory with SIGKILL, which reads as `killed`.
      if (!['crashed', 'oom', 'killed'].includes(reason)) return;
      // Reloading within this event takes the main process down too.
      setTimeout(() => this.page.isDestroyed() || this.page.reload());
    });
  }

  load(): Promise<void> {
    return this.frame.loadURL(PAGE_URL);
  }

  send(event: WindowEvent): void {
    if (!this.page.isDestroyed()) this.page.send(EVENT_CHANNEL, event);
  }

  /** `capturePage` takes the last frame drawn, which lags on a busy machine. DevTools' screenshot waits for the present one. */
  private async untilDrawn(): Promise<void> {
    const tools = this.page.debugger;
    if (!tools.isAttached()) tools.attach();
    await tools.sendCommand('Page.captureScreenshot', { format: 'jpeg', quality: 0, optimizeForSpeed: true });
  }

  async capture(rect: Rect): Promise<Picture> {
    await this.untilDrawn();
    const image = await this.page.capturePage(rect);
    const { width, height } = image.getSize();
    const bgra = image.toBitmap();
    const data = new Uint8Array(3 * width * height).map((_, i) => bgra[4 * Math.floor(i / 3) + 2 - (i % 3)]!);
    return { width, height, channels: 3, type: 'u8', data };
  }

  close(): void {
    this.guarded = false;
    this.frame.close();
  }
}
