import { unwatchFile, watchFile, type Stats } from 'node:fs';
import type { WorkbenchWindow } from './window.js';

/** Polling also sees a file that is replaced by renaming, or that lies on a network share. */
const POLLING = { interval: 500, persistent: false };

/** Tells the page when another program changes one of the files that the function was last given. */
export function fileWatch(window: WorkbenchWindow): (paths: string[]) => void {
  const listeners = new Map<string, (now: Stats, before: Stats) => void>();
  return (paths) => {
    for (const [path, listener] of listeners) {
      if (paths.includes(path)) continue;
      unwatchFile(path, listener);
      listeners.delete(path);
    }
    for (const path of paths) {
      if (listeners.has(path)) continue;
      const listener = (now: Stats, before: Stats) => {
        // Node also calls once for a file that it cannot see at all, such as one inside the packaged app.
        if (now.mtimeMs || before.mtimeMs) window.send({ kind: 'file-changed', path });
      };
      listeners.set(path, listener);
      watchFile(path, POLLING, listener);
    }
  };
}
