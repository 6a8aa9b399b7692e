/** The bytes of a file or of the clipboard, read by range so that one page of a stack costs one page. */
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { damaged, refuse, systemCause, truncated } from './refusal.js';
import { stateOf } from '../files/stamp.js';

/** One read takes less than 2 GiB. */
const READ_BYTES = 2 ** 30;

/** What takes fewer reads than this to find is not worth keeping. */
const READS_WORTH_KEEPING = 16;

const indexes = new LRUCache<string, object>({ max: 64 });

export abstract class Input {
  private reads = 0;
  private readonly found = new Map<string, object>();

  /** `version` tells a file's contents from all others, and from its own after a change. */
  constructor(
    readonly size: number,
    readonly version?: string,
  ) {}

  protected abstract copy(target: Uint8Array, offset: number): void;

  close(): void {}

  /** Finds something once for all pages of a file. The result outlives this input, so it must not hold on to it. */
  index<T extends object>(name: string, find: () => T): T {
    const key = `${this.version} ${name}`;
    const before = this.reads;
    const found = ((this.found.get(name) ?? indexes.get(key)) as T | undefined) ?? find();
    this.found.set(name, found);
    if (this.version && this.reads - before > READS_WORTH_KEEPING) indexes.set(key, found);
    return found;
  }

  /** Call it before allocating what a header claims. */
  require(offset: number, length: number): void {
    if (!(offset >= 0 && length >= 0 && offset + length <= this.size)) truncated();
  }

  readInto(target: Uint8Array, offset: number): void {
    this.require(offset, target.length);
    this.reads++;
    this.copy(target, offset);
  }

  /** The bytes have an ArrayBuffer of their own, so any typed array can view them. */
  read(offset = 0, length = this.size - offset): Buffer<ArrayBuffer> {
    this.require(offset, length);
    const bytes = Buffer.alloc(length);
    this.readInto(bytes, offset);
    return bytes;
  }

  readUpTo(offset: number, length: number): Buffer<ArrayBuffer> {
    return this.read(offset, Math.min(length, this.size - offset));
  }
}

export class MemoryInput extends Input {
  constructor(private readonly bytes: Uint8Array) {
    super(bytes.length);
  }

  protected copy(target: Uint8Array, offset: number): void {
    target.set(this.bytes.subarray(offset, offset + target.length));
  }
}

/** Another input, with a few bytes replaced. */
export class PatchedInput extends Input {
  constructor(
    private readonly original: Input,
    private readonly patches: { offset: number; bytes: Uint8Array }[],
  ) {
    super(original.size);
  }

  protected copy(target: Uint8Array, start: number): void {
    this.original.readInto(target, start);
    for (const { offset, bytes } of this.patches) {
      // A typed array drops what is stored outside it.
      bytes.forEach((byte, i) => (target[offset + i - start] = byte));
    }
  }
}

export function accessing<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    refuse('file-unreadable', systemCause(thrown));
  }
}

export const isFolder = (path: string): boolean => accessing(() => statSync(path)).isDirectory();

export class FileInput extends Input {
  private readonly descriptor: number;

  constructor(path: string) {
    const stats = accessing(() => statSync(path));
    // Opening a named pipe would wait for ever.
    if (!stats.isFile()) refuse('file-unreadable', stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    const { stamp, isSettled } = stateOf(path);
    super(stats.size, isSettled ? `${path} ${stamp}` : undefined);
    this.descriptor = accessing(() => openSync(path, 'r'));
  }

  protected copy(target: Uint8Array, offset: number): void {
    for (let done = 0; done < target.length;) {
      const length = Math.min(target.length - done, READ_BYTES);
      done += accessing(() => readSync(this.descriptor, target, done, length, offset + done)) || truncated();
    }
  }

  override close(): void {
    closeSync(this.descriptor);
  }
}

/** Opens a file, or its bytes, for as long as `work` takes. */
export async function withInput<T>(source: string | Uint8Array, work: (input: Input) => T | Promise<T>): Promise<T> {
  const input = typeof source === 'string' ? new FileInput(source) : new MemoryInput(source);
  try {
    return await work(input);
  } catch (thrown) {
    // Buffer checks every field that a reader takes from it.
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === 'ERR_OUT_OF_RANGE' || code === 'ERR_BUFFER_OUT_OF_BOUNDS') damaged('a field lies outside its data');
    throw thrown;
  } finally {
    input.close();
  }
}
