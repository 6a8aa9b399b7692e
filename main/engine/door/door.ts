/** The way to disk for every file that a user names. Nothing that a request reads is written over. */
import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { hasEnding } from '../../../common/file-formats.js';
import { fail, tried } from '../../../common/findings/failure.js';

const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

export interface Read {
  path: string;
  /** What a refusal calls it, such as `the input a.png`. */
  role: string;
}

/** With every link followed, as far as the path exists. */
export function realPathOf(path: string): string {
  const whole = resolve(path);
  const real = tried(() => realpathSync.native(whole));
  return real ?? (dirname(whole) === whole ? whole : join(realPathOf(dirname(whole)), basename(whole)));
}

/** The same for every path that leads to one name in one folder, before and after that is written. */
export const identityOf = (path: string): string => (IGNORES_CASE ? realPathOf(path).toLowerCase() : realPathOf(path));

/** Also sees through hard links and second mounts. Some network drives number every file 0. */
function inodeOf(path: string): string | undefined {
  const { dev, ino } = tried(() => statSync(path, { bigint: true })) ?? {};
  return ino ? `${dev} ${ino}` : undefined;
}

export class Door {
  private readonly byIdentity = new Map<string, Read>();
  private readonly byInode = new Map<string | undefined, Read>();

  constructor(reads: Iterable<Read> = []) {
    for (const read of reads) this.spare(read);
  }

  spare(read: Read): void {
    const identity = identityOf(read.path);
    if (this.byIdentity.has(identity)) return;
    this.byIdentity.set(identity, read);
    this.byInode.set(inodeOf(read.path), read);
  }

  readAt(path: string, identity = identityOf(path)): Read | undefined {
    return this.byIdentity.get(identity) ?? this.twinOf(path) ?? this.within(identity);
  }

  /** Fails if one of these is read, or if two are one file. `named` is how the user wrote them. */
  admit(paths: readonly string[], named?: string): void {
    const taken = new Set<string>();
    for (const path of paths) {
      const identity = identityOf(path);
      const role = taken.has(identity) ? 'another output' : this.readAt(path, identity)?.role;
      if (role)
        fail('usage', { message: `Writing ${named ?? path} would overwrite ${role}.`, fix: 'Choose another name.' });
      taken.add(identity);
    }
  }

  async write<T>(path: string, writer: (path: string) => Promise<T>): Promise<T> {
    this.admit([path]);
    return writer(resolve(path));
  }

  /** A picture may be a folder, which is replaced with all that it holds. */
  private within(folder: string): Read | undefined {
    if (!hasEnding(folder, 'zarr')) return undefined;
    return [...this.byIdentity].find(([identity]) => identity.startsWith(folder + sep))?.[1];
  }

  private twinOf(path: string): Read | undefined {
    const inode = inodeOf(path);
    const twin = inode === undefined ? undefined : this.byInode.get(inode);
    // A deleted file's number goes to the next new one.
    return twin && inodeOf(twin.path) === inode ? twin : undefined;
  }
}
