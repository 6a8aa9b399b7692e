/** A file, or a folder of them, that is written piece by piece in any order, and gets its name only when it is whole. */
import fs from 'node:fs';
import { chmod, mkdir, open, realpath, rm, stat, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { constants, createGzip } from 'node:zlib';
import { refuse } from './refusal.js';
import { draftOf } from './replace-file.js';

/** One write takes less than 2 GiB. */
const WRITE_BYTES = 2 ** 30;
/** Less than this is written sooner than a thread can be asked to. */
const BLOCKING_BYTES = 2 ** 18;

const rename = (from: string, to: string) => promisify(fs.rename)(from, to);

const unfinished = new Set<string>();

function removeUnfinished(): void {
  for (const path of unfinished) fs.rmSync(path, { recursive: true, force: true });
}

export class Draft {
  private current?: { name: string; file: FileHandle };

  private constructor(
    private readonly target: string,
    private readonly path: string,
    private readonly isFolder: boolean,
  ) {}

  /** A link is followed, so that it stays one. */
  static async start(path: string, isFolder = false): Promise<Draft> {
    await mkdir(dirname(path), { recursive: true });
    const target = await realpath(path).catch(() => path);
    const earlier = await stat(target).catch(() => undefined);
    if (earlier?.isDirectory() && !isFolder) refuse('file-unwritable', 'it is a folder');
    const draft = new Draft(target, draftOf(target), isFolder);
    if (!unfinished.size) process.on('exit', removeUnfinished);
    unfinished.add(draft.path);
    try {
      await (isFolder ? mkdir(draft.path) : draft.fileNamed(''));
      if (earlier?.isDirectory() === isFolder) await chmod(draft.path, earlier.mode).catch(() => undefined);
    } catch (thrown) {
      await draft.discard();
      throw thrown;
    }
    return draft;
  }

  /** `name` is that of a file within a folder. */
  async write(bytes: Uint8Array, offset: number, name = ''): Promise<void> {
    const file = await this.fileNamed(name);
    for (let done = 0; done < bytes.length;) {
      const length = Math.min(bytes.length - done, WRITE_BYTES);
      done +=
        length < BLOCKING_BYTES
          ? fs.writeSync(file.fd, bytes, done, length, offset + done)
          : (await file.write(bytes, done, length, offset + done)).bytesWritten;
    }
  }

  /** What has not been written up to this length is zero. */
  async extend(length: number, name = ''): Promise<void> {
    await (await this.fileNamed(name)).truncate(length);
  }

  async commit(): Promise<void> {
    await this.current?.file.sync();
    await this.close();
    // A folder cannot take the place of another in one step.
    const aside = this.isFolder && fs.existsSync(this.target) ? draftOf(this.target) : undefined;
    if (aside) await rename(this.target, aside);
    try {
      await rename(this.path, this.target);
    } catch (thrown) {
      if (aside) await rename(aside, this.target);
      throw thrown;
    }
    this.forget();
    if (aside) await rm(aside, { recursive: true });
  }

  async commitGzipped(): Promise<void> {
    const packed = await Draft.start(this.target);
    try {
      await pipeline(
        fs.createReadStream(this.path),
        createGzip({ level: constants.Z_BEST_SPEED }),
        fs.createWriteStream(packed.path),
      );
      await packed.commit();
    } finally {
      await Promise.all([packed.discard(), this.discard()]);
    }
  }

  async discard(): Promise<void> {
    await this.close().catch(() => undefined);
    await rm(this.path, { recursive: true, force: true }).catch(() => undefined);
    this.forget();
  }

  private forget(): void {
    unfinished.delete(this.path);
    if (!unfinished.size) process.off('exit', removeUnfinished);
  }

  private async close(): Promise<void> {
    const file = this.current?.file;
    this.current = undefined;
    await file?.close();
  }

  private async fileNamed(name: string): Promise<FileHandle> {
    if (this.current?.name === name) return this.current.file;
    await this.close();
    const path = join(this.path, name);
    if (name) await mkdir(dirname(path), { recursive: true });
    this.current = { name, file: await open(path, fs.constants.O_WRONLY | fs.constants.O_CREAT) };
    return this.current.file;
  }
}
