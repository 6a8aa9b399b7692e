/** What a result was made from, and whether this batch would make it from the same. */
import { createRequire } from 'node:module';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { BatchRequest } from '../../../../common/run/batch.js';
import type { FileRead } from '../../../../common/run/report.js';
import manifest from '../../../../package.json' with { type: 'json' };
import { realPathOf } from '../../door/door.js';
import { FileContents } from './contents.js';
import { digestOf, type Contents, type Origin } from './entries.js';

/** Its place differs between machines, and between two starts of an AppImage. */
const LIBRARY = join(createRequire(import.meta.url).resolve('kernelscope/package.json'), '../kernels', sep);
const IN_LIBRARY = 'library:';

/** One of the files that a batch writes. */
export interface OutputFile {
  /** With links followed. */
  path: string;
  /** The run's output that it holds; by default the result. */
  name?: string;
}

/** A picture, or all pages of an input, with absolute paths. */
export interface Provenance extends Pick<Origin, 'input' | 'page' | 'pages' | 'carriesOver' | 'failure'> {
  reads: Origin['reads'];
}

const withSortedKeys = (_: string, value: unknown): unknown =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export class Origins {
  readonly contents = new FileContents();
  /** The name of the device that this batch runs on. */
  device = '';
  private readonly realFolders = new LRUCache<string, string>({ max: 1000, memoMethod: (path) => realPathOf(path) });
  private readonly fixedSettings: string;
  /** Where headers are looked for. */
  private readonly searched: string[];

  constructor({ run, page, raw, picks = {}, options }: BatchRequest) {
    const { passes, region, planes, probe, folder = '.' } = run;
    const steps = passes.map(({ file, includeFolders, ...step }) => step);
    const settings = [manifest.version, steps, region, probe, page, raw, picks, Boolean(planes), options?.expect];
    this.fixedSettings = digestOf(JSON.stringify(settings, withSortedKeys));
    this.searched = passes.flatMap(({ source, file, includeFolders = [], buildOptions }) => [
      ...(file && source.includes('include') ? [dirname(file)] : []),
      ...includeFolders.map((each) => resolve(folder, each)),
      ...(buildOptions?.includes('-I') ? [resolve(folder)] : []),
    ]);
  }

  /** `expected` are the files that the request names, whether or not the run came to read them. */
  async readsOf(expected: string[], read: FileRead[]): Promise<Origin['reads']> {
    const stamps = new Map(read.map(({ path, stamp }) => [path, stamp]));
    const noted = async (path: string) => ({ path, ...(await this.contents.of(path, { readAt: stamps.get(path) })) });
    return Promise.all([...new Set([...expected, ...stamps.keys()])].map(noted));
  }

  originOf(output: OutputFile, { input, reads, ...rest }: Provenance): Origin {
    return {
      version: 1,
      input: this.stored(output, input),
      ...rest,
      settings: this.settingsOf(output),
      device: this.device,
      reads: reads.map((read) => ({ ...read, path: this.stored(output, read.path) })),
    };
  }

  /** Whether it is a result, of these settings and of its files as they are now. The device is left to the caller. */
  async isCurrent(output: OutputFile, origin: Origin, expected: string[]): Promise<boolean> {
    if (origin.failure !== undefined || origin.settings !== this.settingsOf(output)) return false;
    const reads = new Map<string, Contents>(origin.reads.map((read) => [read.path, read]));
    if (!expected.every((path) => reads.has(this.stored(output, path)))) return false;
    for (const read of origin.reads)
      if (!(await this.contents.still(this.pathOf(output, read.path), read))) return false;
    return true;
  }

  settingsOf(output: OutputFile): string {
    const searched = this.searched.map((folder) => this.stored(output, join(folder, '*')));
    return digestOf(JSON.stringify([this.fixedSettings, output.name, searched]));
  }

  /** The same from every working folder. A link to a file keeps its own name, as it does among the inputs. */
  stored(output: OutputFile, path: string): string {
    if (path.startsWith(LIBRARY)) return IN_LIBRARY + path.slice(LIBRARY.length).replaceAll(sep, '/');
    const real = join(this.realFolders.memo(dirname(path)), basename(path));
    return relative(dirname(output.path), real).replaceAll(sep, '/');
  }

  pathOf(output: OutputFile, stored: string): string {
    return stored.startsWith(IN_LIBRARY)
      ? join(LIBRARY, stored.slice(IN_LIBRARY.length))
      : resolve(dirname(output.path), stored);
  }
}
