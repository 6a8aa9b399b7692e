/** The thread in which codecs block. It does one job at a time. */
import { parentPort } from 'node:worker_threads';
import type { WritableFormat } from '../../common/file-formats.js';
import { attempt } from '../../common/findings/failure.js';
import type { Picture, Table } from '../../common/picture.js';
import { decode, type ReadOptions } from './decode.js';
import { encode, type Encoded, type WriteOptions } from './encode.js';
import type { Page } from './format.js';
import * as codecs from './formats/index.js';
import { FileInput, MemoryInput } from './input.js';
import { naming } from './refusal.js';

const jobs = {
  decode: (name: string, source: string | Uint8Array, options: ReadOptions): Promise<Page> =>
    naming('read', name, async () => {
      const input = typeof source === 'string' ? new FileInput(source) : new MemoryInput(source);
      return decode(input, options).finally(() => input.close());
    }),
  encodePicture: (name: string, format: WritableFormat<'picture'>, picture: Picture, options: WriteOptions) =>
    naming('write', name, () => encode(format, picture, options)),
  encodeTable: (name: string, format: WritableFormat<'table'>, table: Table): Promise<Encoded> =>
    naming('write', name, () => ({ chunks: codecs[format].encodeTable(table), findings: [] })),
};

export type Jobs = typeof jobs;

/** Small Buffers share a pool, which cannot be handed over. */
function transferable(result: Page | Encoded): ArrayBuffer[] {
  const views = 'data' in result ? [result.data] : result.chunks;
  const whole = views.filter((view) => view.byteLength === view.buffer.byteLength);
  return whole.map((view) => view.buffer).filter((buffer) => buffer instanceof ArrayBuffer);
}

async function serve({ job, args }: { job: keyof Jobs; args: unknown[] }): Promise<void> {
  const outcome = await attempt(() => (jobs[job] as (...args: unknown[]) => Promise<Page | Encoded>)(...args));
  parentPort!.postMessage(outcome, outcome.ok ? transferable(outcome.value) : []);
}

parentPort!.on('message', (message: Parameters<typeof serve>[0]) => void serve(message));
