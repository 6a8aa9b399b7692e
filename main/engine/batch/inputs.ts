/** From the files, folders and wildcards of a batch to its inputs. */
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, normalize, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { hasEnding, hasPictureEnding } from '../../../common/file-formats.js';
import { wildcard } from '../../../common/file-names.js';
import { fail } from '../../../common/findings/failure.js';
import type { BatchRequest } from '../../../common/run/batch.js';
import { isOnePicture, oneOfEachSeries } from '../../images/index.js';
import { isPattern, type Named } from '../../images/patterns.js';
import { systemCause } from '../../images/refusal.js';

export interface Input {
  /** As it was given, for messages and the file column. */
  shown: string;
  path: string;
  /** For a slice of a DICOM series, all that it stands for. */
  slices?: string[];
}

/** One picture to run. */
export interface Task {
  input: Input;
  page: number;
  /** 1 unless every page is run. */
  pages: number;
}

export const namedOf = ({ input: { path }, page, pages }: Task): Named => ({ path, page, pages });

/** No locale has a say, since every shard must come to the same order. */
export const sortKey = (name: string): string =>
  `${name.toLowerCase().replace(/\d+/g, (run) => run.padStart(20, '0'))}\0${name}`;

async function filesIn(folder: string, wanted: (name: string) => boolean): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((thrown: unknown) =>
    fail('file-unreadable', { message: `Cannot list ${folder}: ${systemCause(thrown)}.` }),
  );
  return entries
    .filter(
      (entry) =>
        (!entry.isDirectory() || hasEnding(entry.name, 'zarr')) && !entry.name.startsWith('.') && wanted(entry.name),
    )
    .map(({ name }) => ({ name, key: sortKey(name) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ name }) => name);
}

type Reading = Pick<BatchRequest, 'page' | 'raw' | 'picks' | 'watch'>;

/** A folder that is one picture counts as a file. A page of DICOM is a file's, and a watched folder may get other series. */
async function kindOf(path: string, { page, raw, picks, watch }: Reading): Promise<'file' | 'folder' | 'wildcard'> {
  const status = await stat(path).catch(() => undefined);
  if (status?.isDirectory()) {
    const mayBeOne = hasEnding(resolve(path), 'zarr') || (page === undefined && !raw && !watch);
    return mayBeOne && (await isOnePicture(resolve(path), picks?.series !== undefined)) ? 'file' : 'folder';
  }
  if (status) return 'file';
  return /[*?]/.test(basename(path)) ? 'wildcard' : 'file';
}

/** Whether these paths can only be meant as a batch. */
export async function needsBatch(inputs: string[], outputs: string[], reading: Reading): Promise<boolean> {
  const [first, second] = inputs;
  return (
    second !== undefined ||
    outputs.some(isPattern) ||
    (first !== undefined && (await kindOf(first, reading)) !== 'file')
  );
}

type Listing = Reading & { inputs: string[]; run: { folder?: string } };

async function expand(given: string, listing: Listing): Promise<string[]> {
  const {
    run: { folder = '.' },
    raw,
    watch,
  } = listing;
  const kind = await kindOf(resolve(folder, given), listing);
  if (kind === 'file') return [normalize(given)];
  const matcher = kind === 'wildcard' ? wildcard(basename(given)) : undefined;
  const parent = matcher ? dirname(given) : given;
  const names = await filesIn(
    resolve(folder, parent),
    (name) => matcher?.test(name) ?? hasPictureEnding(name) === !raw,
  );
  if (names.length || watch) return names.map((name) => join(parent, name));
  return fail('file-unreadable', {
    message: matcher ? `No file matches ${given}.` : `The folder ${given} has no ${raw ? 'raw dumps' : 'pictures'}.`,
    fix: `Check the path. Subfolders are not searched, and '${join(parent, '*')}' takes files of any ending.`,
  });
}

/** In the order given, and each once. */
export async function listInputs(request: Listing): Promise<Input[]> {
  const names = await Promise.all(request.inputs.map((given) => expand(given, request)));
  const inputs = names.flat().map((shown) => ({ shown, path: resolve(request.run.folder ?? '.', shown) }));
  const distinct = [...new Map(inputs.map((input) => [input.path, input])).values()];
  return request.page === undefined && !request.raw ? oneOfEachSeries(distinct) : distinct;
}

/** Dealt like cards. A watched folder keeps changing, so there the name decides. */
export function shardOf(inputs: Input[], { shard, watch }: BatchRequest): Input[] {
  if (!shard) return inputs;
  return inputs.filter(({ path }, i) => (watch ? crc32(basename(path)) : i) % shard.count === shard.index - 1);
}
