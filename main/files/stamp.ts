/** Tells one state of a file from another, without reading it. */
import { statSync } from 'node:fs';

/** A file's times follow a coarse clock, so a second change within one of its ticks may leave them as they are. */
const TICK_MS = { fine: 20, wholeSeconds: 2000 };

export interface FileState {
  /** Empty where there is no such file. Unlike the time of modification, that of change cannot be set back. */
  stamp: string;
  /** Any change from now on gives another stamp. */
  isSettled: boolean;
}

const ABSENT: FileState = { stamp: '', isSettled: true };

/** The first state of each file that was looked at during a watch. */
let watched: Map<string, FileState> | undefined;

/** Also gives a test of whether every file that was looked at meanwhile is sure to be as it was. One at a time. */
export async function watchingFiles<T>(work: () => Promise<T>): Promise<[T, areUnchanged: () => boolean]> {
  const states = (watched = new Map<string, FileState>());
  const done = await work().finally(() => (watched = undefined));
  return [done, () => [...states].every(([path, { stamp, isSettled }]) => isSettled && stateOf(path).stamp === stamp)];
}

export function stateOf(path: string): FileState {
  const state = lookAt(path);
  if (watched?.has(path) === false) watched.set(path, state);
  return state;
}

function lookAt(path: string): FileState {
  // Electron makes up another inode at each look into the packaged app, which never changes.
  if (/[\\/]app\.asar[\\/]/.test(path)) return { stamp: 'packaged', isSettled: true };
  try {
    // An exception costs ten times what the call does, and a header is looked for in several folders on every run.
    const status = statSync(path, { throwIfNoEntry: false });
    if (!status) return ABSENT;
    const { ino, size, mtimeMs, ctimeMs } = status;
    const tick = ctimeMs % 1000 ? TICK_MS.fine : TICK_MS.wholeSeconds;
    return { stamp: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, isSettled: Math.abs(Date.now() - ctimeMs) > tick };
  } catch {
    return ABSENT;
  }
}
