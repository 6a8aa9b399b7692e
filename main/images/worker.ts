/** The thread in which codecs block. It does one job at a time. */
import { parentPort } from 'node:worker_threads';
import type { Box } from '../../common/boxes.js';
import type { WritableFormat } from '../../common/file-formats.js';
import { attempt } from '../../common/findings/failure.js';
import type { Picture, Shape, Table } from '../../common/picture.js';
import type { ArrayStorage, OpenOptions, PagedStorage, ZarrStorage } from './contents.js';
import { decode, type PageOptions } from './decode.js';
import { encode, type Encoded, type EncodedFormat, type WriteOptions } from './encode.js';
import { dicomStacksIn } from './formats/dicom/series.js';
import * as codecs from './formats/index.js';
import { readZarr } from './formats/zarr/read.js';
import { isFolder, withInput } from './input.js';
import { openContents } from './open.js';
import type { PageRead } from './paged.js';
import { readPages } from './read-pages.js';
import { naming } from './refusal.js';
import { readStrided } from './strided.js';

const jobs = {
  decode: (name: string, source: string | Uint8Array, options: PageOptions) =>
    naming('read', name, () =>
      typeof source === 'string' && isFolder(source) ? undefined : withInput(source, (input) => decode(input, options)),
    ),
  open: (options: OpenOptions) => naming('read', options.path, () => openContents(options)),
  readPages: (path: string, pages: PagedStorage, whole: Shape, shape: Shape, reads: PageRead[]) =>
    naming('read', path, () => readPages(path, pages, whole, shape, reads)),
  readArray: (path: string, storage: ArrayStorage, box: Box, shape: Shape) =>
    naming('read', path, () => withInput(path, (input) => readStrided(input.read.bind(input), storage, box, shape))),
  readZarr: (path: string, storage: ZarrStorage, level: number, box: Box, shape: Shape) =>
    naming('read', path, () => readZarr(path, storage, level, box, shape)),
  dicomStacks: (folder: string) => naming('read', folder, () => dicomStacksIn(folder)),
  encodePicture: (name: string, format: EncodedFormat, picture: Picture, options: WriteOptions) =>
    naming('write', name, () => encode(format, picture, options)),
  encodeTable: (name: string, format: WritableFormat<'table'>, table: Table): Promise<Encoded> =>
    naming('write', name, () => ({ chunks: codecs[format].encodeTable(table), findings: [] })),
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

async function serve({ job, args }: { job: keyof Jobs; args: unknown[] }): Promise<void> {
  const outcome = await attempt(() => (jobs[job] as (...args: unknown[]) => Promise<Result>)(...args));
  parentPort!.postMessage(outcome, outcome.ok ? transferable(outcome.value) : []);
}

parentPort!.on('message', (message: Parameters<typeof serve>[0]) => void serve(message));
