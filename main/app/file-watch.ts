import { unwatchFile, watchFile, type Stats } from 'node:fs';
import type { WorkbenchWindow } from './window.js';

/** Polling also sees a file that is replaced by renaming, or that lies on a network share. */
const POLLING = { interval: 500, persistent: false };

/** Tells the page when another program changes one of a set of files. */
export class FileWatch {
  private readonly listeners = new Map<string, (now: Stats, before: Stats) => void>();

  constructor(private readonly window: WorkbenchWindow) {}

  private add(path: string): void {
    if (this.listeners.has(path)) return;
    const listener = (now: Stats, before: Stats) => {
      // Node also calls once for a file that it cannot see at all, such as one inside the packaged app.
      if (now.mtimeMs || before.mtimeMs) this.window.send({ kind: 'file-changed', path });
    };
    this.listeners.set(path, listener);
    watchFile(path, POLLING, listener);
  }

  replace(paths: string[]): void {
    for (const [path, listener] of this.listeners) {
      if (paths.includes(path)) continue;
      unwatchFile(path, listener);
      this.listeners.delete(path);
    }
    for (const path of paths) this.add(path);
  }
}
