/** The thread in which codecs block. It does one job at a time. */
import { parentPort } from 'node:worker_threads';
import type { Box } from '../../common/boxes.js';
import type { WritableFormat } from '../../common/file-formats.js';
import { attempt } from '../../common/findings/failure.js';
import type { Shape, Table } from '../../common/picture.js';
import type { ArrayStorage, DatasetOptions } from './contents.js';
import { decode, type PageOptions } from './decode.js';
import { encode } from './encode.js';
import { dicomStacksIn } from './formats/dicom/series.js';
import * as codecs from './formats/index.js';
import { readZarr } from './formats/zarr/read.js';
import { isFolder, withInput } from './input.js';
import { openContents } from './open.js';
import { readPages } from './read-pages.js';
import { naming } from './refusal.js';
import { readStrided } from './strided.js';

/** Each is given first what its messages call the file. */
const jobs = {
  decode: (path: string, options: PageOptions) =>
    isFolder(path) ? undefined : withInput(path, (input) => decode(input, options)),
  open: (path: string, options: DatasetOptions) => openContents({ path, ...options }),
  readPages,
  readArray: (path: string, storage: ArrayStorage, box: Box, shape: Shape) =>
    withInput(path, (input) => readStrided(input.read.bind(input), storage, box, shape)),
  readZarr,
  dicomStacks: dicomStacksIn,
  encodePicture: (_name: string, ...order: Parameters<typeof encode>) => encode(...order),
  encodeTable: (_name: string, format: WritableFormat<'table'>, table: Table) => ({
    chunks: codecs[format].encodeTable(table),
  }),
};

export type Jobs = typeof jobs;
type Result = Awaited<ReturnType<Jobs[keyof Jobs]>>;

function viewsIn(result: Result): ArrayBufferView[] {
  if (!result || Array.isArray(result)) return [];
  if ('storage' in result) return result.storage.kind === 'decoded' ? [result.storage.picture.data] : [];
  if ('picture' in result) return [result.picture.data];
  return 'data' in result ? [result.data] : result.chunks;
}

/** Small Buffers share a pool, which cannot be handed over. */
function transferable(result: Result): ArrayBuffer[] {
  const whole = viewsIn(result).filter((view) => view.byteLength === view.buffer.byteLength);
  return whole.map((view) => view.buffer).filter((buffer) => buffer instanceof ArrayBuffer);
}

async function serve({ job, args }: { job: keyof Jobs; args: [string, ...unknown[]] }): Promise<void> {
  const work = () => (jobs[job] as (...args: unknown[]) => Result | Promise<Result>)(...args);
  const outcome = await attempt(() => naming(job.startsWith('encode') ? 'write' : 'read', args[0], work));
  parentPort!.postMessage(outcome, outcome.ok ? transferable(outcome.value) : []);
}

parentPort!.on('message', (message: Parameters<typeof serve>[0]) => void serve(message));
