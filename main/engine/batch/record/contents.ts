/** Tells files apart by their bytes, and reads each at most once while its stamp stays. */
import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { LRUCache } from 'lru-cache';
import { stateOf, type FileState } from '../../../files/stamp.js';
import { digestOf, type Contents } from './entries.js';

/** In place of a digest, for a file that cannot be read or that changed meanwhile. It matches nothing. */
export const UNKNOWN = 'unknown';

const CHUNK_BYTES = 1 << 20;

/** For a folder that is one picture, such as OME-Zarr: its files, but for ours. Nothing for a file. */
export function filesWithin(folder: string): string[] | undefined {
  try {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
    return readdirSync(folder, { recursive: true, withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() ? [] : relative(folder, join(entry.parentPath, entry.name))))
      .filter((name) => !name.includes('.kernelscope'))
      .sort();
  } catch {
    return undefined;
  }
}

/** A folder's own stamp does not tell of a change in its files. */
export function wholeStateOf(path: string): FileState {
  const states = filesWithin(path)?.map((name) => ({ name, ...stateOf(join(path, name)) }));
  if (!states) return stateOf(path);
  const stamp = digestOf(states.map((each) => `${each.name} ${each.stamp}`).join('\0'));
  return { stamp, isSettled: states.every(({ isSettled }) => isSettled) };
}

export async function sha256Of(path: string): Promise<string> {
  const names = filesWithin(path);
  if (names) {
    const digests = [];
    for (const name of names) digests.push(await sha256Of(join(path, name)));
    return digests.includes(UNKNOWN) ? UNKNOWN : digestOf(JSON.stringify([names, digests]));
  }
  try {
    const status = statSync(path);
    // Opening a named pipe would wait for ever.
    if (!status.isFile()) return UNKNOWN;
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path, { highWaterMark: Math.min(status.size + 1, CHUNK_BYTES) }))
      hash.update(chunk as Buffer);
    return hash.digest('hex');
  } catch {
    return UNKNOWN;
  }
}

export class FileContents {
  private readonly digests = new LRUCache<string, Promise<string>>({ max: 1000 });

  /** `readAt` is the stamp that the file had when a run read it. */
  async of(path: string, { known, readAt }: { known?: Contents; readAt?: string } = {}): Promise<Contents> {
    const { stamp, isSettled } = wholeStateOf(path);
    if (readAt !== undefined && readAt !== stateOf(path).stamp) return { sha256: UNKNOWN };
    if (!stamp) return { sha256: '' };
    if (stamp === known?.stamp) return { sha256: known.sha256, stamp };
    const key = `${stamp} ${path}`;
    const digest = this.digests.get(key) ?? sha256Of(path);
    if (isSettled) this.digests.set(key, digest);
    const sha256 = await digest;
    if (sha256 === UNKNOWN || wholeStateOf(path).stamp !== stamp) return { sha256: UNKNOWN };
    return isSettled ? { sha256, stamp } : { sha256 };
  }

  async still(path: string, known: Contents): Promise<boolean> {
    return known.sha256 !== UNKNOWN && (await this.of(path, { known })).sha256 === known.sha256;
  }
}
