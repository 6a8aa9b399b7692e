/** From the files, folders and wildcards of a batch to its inputs. */
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, normalize, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { hasPictureEnding } from '../../../common/file-formats.js';
import { fail } from '../../../common/findings/failure.js';
import type { BatchRequest } from '../../../common/run/batch.js';
import { isPattern, type Named } from '../../images/patterns.js';
import { systemCause } from '../../images/refusal.js';

export interface Input {
  /** As it was given, for messages and the file column. */
  shown: string;
  path: string;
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
    fail('file-unreadable', {
      message: `Cannot list ${folder}: ${systemCause(thrown)}.`,
      fix: 'Check the path and its permissions.',
    }),
  );
  return entries
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.') && wanted(entry.name))
    .map(({ name }) => ({ name, key: sortKey(name) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ name }) => name);
}

function wildcard(name: string): RegExp {
  const source = name
    .replace(/[^\w*?]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  return new RegExp(`^${source}$`, 's');
}

async function kindOf(path: string): Promise<'file' | 'folder' | 'wildcard'> {
  const status = await stat(path).catch(() => undefined);
  if (status) return status.isDirectory() ? 'folder' : 'file';
  return /[*?]/.test(basename(path)) ? 'wildcard' : 'file';
}

/** Whether these paths can only be meant as a batch. */
export async function needsBatch(inputs: string[], outputs: string[]): Promise<boolean> {
  const [first, second] = inputs;
  return second !== undefined || outputs.some(isPattern) || (first !== undefined && (await kindOf(first)) !== 'file');
}

type Listing = Pick<BatchRequest, 'inputs' | 'raw' | 'watch'> & { run: { folder?: string } };

async function expand(given: string, { run: { folder = '.' }, raw, watch }: Listing): Promise<string[]> {
  const kind = await kindOf(resolve(folder, given));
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
  return [...new Map(inputs.map((input) => [input.path, input])).values()];
}

/** Dealt like cards. A watched folder keeps changing, so there the name decides. */
export function shardOf(inputs: Input[], { shard, watch }: BatchRequest): Input[] {
  if (!shard) return inputs;
  return inputs.filter(({ path }, i) => (watch ? crc32(basename(path)) : i) % shard.count === shard.index - 1);
}
