/** Tells files apart by their bytes, and reads each at most once while its stamp stays. */
import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { stateOf } from '../../../files/stamp.js';
import type { Contents } from './entries.js';

/** In place of a digest, for a file that cannot be read or that changed meanwhile. It matches nothing. */
export const UNKNOWN = 'unknown';

const CHUNK_BYTES = 1 << 20;

export async function sha256Of(path: string): Promise<string> {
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
    const { stamp, isSettled } = stateOf(path);
    if (readAt !== undefined && readAt !== stamp) return { sha256: UNKNOWN };
    if (!stamp) return { sha256: '' };
    if (stamp === known?.stamp) return { sha256: known.sha256, stamp };
    const key = `${stamp} ${path}`;
    const digest = this.digests.get(key) ?? sha256Of(path);
    if (isSettled) this.digests.set(key, digest);
    const sha256 = await digest;
    if (sha256 === UNKNOWN || stateOf(path).stamp !== stamp) return { sha256: UNKNOWN };
    return isSettled ? { sha256, stamp } : { sha256 };
  }

  async still(path: string, known: Contents): Promise<boolean> {
    return known.sha256 !== UNKNOWN && (await this.of(path, { known })).sha256 === known.sha256;
  }
}
