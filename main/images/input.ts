/** The bytes of a file, read by range so that one page of a stack costs one page. */
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { damaged, refuse, systemCause, truncated } from './refusal.js';
import { stateOf } from '../files/stamp.js';

/** One read takes less than 2 GiB. */
const READ_BYTES = 2 ** 30;

/** What takes fewer reads than this to find is not worth keeping. */
const READS_WORTH_KEEPING = 16;

const indexes = new LRUCache<string, object>({ max: 64 });

export class Input {
  private reads = 0;
  private readonly found = new Map<string, object>();

  /** `version` tells a file's contents from all others, and from its own after a change. */
  constructor(
    readonly size: number,
    private readonly copy: (target: Uint8Array, offset: number) => void,
    readonly version?: string,
  ) {}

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

export const memoryInput = (bytes: Uint8Array): Input =>
  new Input(bytes.length, (target, offset) => target.set(bytes.subarray(offset, offset + target.length)));

export function accessing<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    refuse('file-unreadable', systemCause(thrown));
  }
}

export const isFolder = (path: string): boolean => accessing(() => statSync(path)).isDirectory();

/** Opens a file for as long as `work` takes. */
export async function withInput<T>(path: string, work: (input: Input) => T | Promise<T>): Promise<T> {
  const stats = accessing(() => statSync(path));
  // Opening a named pipe would wait for ever.
  if (!stats.isFile()) refuse('file-unreadable', stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  const { stamp, isSettled } = stateOf(path);
  const descriptor = accessing(() => openSync(path, 'r'));
  function copy(target: Uint8Array, offset: number): void {
    for (let done = 0; done < target.length;) {
      const length = Math.min(target.length - done, READ_BYTES);
      done += accessing(() => readSync(descriptor, target, done, length, offset + done)) || truncated();
    }
  }
  try {
    return await work(new Input(stats.size, copy, isSettled ? `${path} ${stamp}` : undefined));
  } catch (thrown) {
    // Buffer checks every field that a reader takes from it.
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === 'ERR_OUT_OF_RANGE' || code === 'ERR_BUFFER_OUT_OF_BOUNDS') damaged('a field lies outside its data');
    throw thrown;
  } finally {
    closeSync(descriptor);
  }
}
