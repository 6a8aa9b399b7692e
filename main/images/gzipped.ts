/** Reads by range from a gzipped file. That inflates only forwards, so it stays open for the ranges that follow. */
import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { damaged, reasonOf, refuse, systemCause, truncated } from './refusal.js';
import { StreamReader } from './stream-reader.js';
import type { ReadBytes } from './strided.js';

const BLOCK_BYTES = 2 ** 22;
const CHUNK_BYTES = 2 ** 18;
/** Going back within this much costs no inflating. */
const KEPT_BYTES = 2 ** 27;

interface Cursor {
  stream: Readable;
  reader: StreamReader;
  /** The block that comes next. */
  next: number;
}

const blocks = new LRUCache<string, Buffer>({ max: KEPT_BYTES / BLOCK_BYTES });
const cursors = new LRUCache<string, Cursor>({ max: 4, dispose: ({ stream }) => stream.destroy() });
const inTurn = pLimit(1);

function cursorAtStart(path: string): Cursor {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // An error reaches the reader, as the stream is destroyed with it.
  const stream = pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  return { stream, reader: new StreamReader(stream), next: 0 };
}

function refuseFor(thrown: unknown): never {
  const { code, syscall } = thrown as NodeJS.ErrnoException;
  if (syscall) refuse('file-unreadable', systemCause(thrown));
  return code === 'Z_BUF_ERROR' ? truncated() : damaged(`its data does not decompress: ${reasonOf(thrown)}`);
}

async function blockOf(path: string, version: string, index: number): Promise<Buffer> {
  const known = blocks.get(`${version} ${index}`);
  if (known) return known;
  const kept = cursors.get(version);
  const cursor = kept && kept.next <= index ? kept : cursorAtStart(path);
  cursors.set(version, cursor);
  for (;;) {
    const block = await cursor.reader.take(BLOCK_BYTES).catch((thrown: unknown) => {
      cursors.delete(version);
      refuseFor(thrown);
    });
    blocks.set(`${version} ${cursor.next}`, block);
    if (cursor.next++ === index) return block;
    if (block.length < BLOCK_BYTES) truncated();
  }
}

/** `version` tells these contents of the file from all others. */
export const inflating =
  (path: string, version: string): ReadBytes =>
  (offset, length) =>
    inTurn(async () => {
      const bytes = Buffer.alloc(length);
      for (let filled = 0; filled < length;) {
        const at = offset + filled;
        const block = await blockOf(path, version, Math.floor(at / BLOCK_BYTES));
        filled += block.subarray(at % BLOCK_BYTES).copy(bytes, filled) || truncated();
      }
      return bytes;
    });
