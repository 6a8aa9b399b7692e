/** Turns a TARGET, which is a .cl file, a project or the name of a library entry, into a request. */
import { statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { parseFolders } from '../../common/bindings/build-options.js';
import { hasPictureEnding } from '../../common/file-formats.js';
import { fail } from '../../common/findings/failure.js';
import { hasPicks, picksIn, refusePageWith, withPicks, type Picks } from '../../common/picks.js';
import type { RawLayout } from '../../common/picture.js';
import { overrideSteps, type StepOverrides } from '../../common/project/overrides.js';
import { isProjectPath, type Project, type ProjectStep } from '../../common/project/schema.js';
import type { PictureRef } from '../../common/references.js';
import type { BatchRequest } from '../../common/run/batch.js';
import type { PassRequest, RunRequest } from '../../common/run/request.js';
import { readSource } from '../../common/source/read.js';
import { Headers } from '../files/source-files.js';
import { libraryEntry } from './library.js';
import { readProject } from './project-file.js';
import { readSourceFile } from './text-files.js';

/** What wins over the target's own settings. */
export interface Overrides
  extends StepOverrides, Picks, Pick<RunRequest, 'region' | 'planes' | 'tile' | 'device' | 'timeoutSeconds'> {
  /** A path, or a picture that has no file. */
  input?: string | PictureRef;
  page?: number;
  raw?: RawLayout;
}

/** A target whose files have been read. */
export interface ReadTarget {
  project?: Project & { path: string };
  steps: PassRequest[];
}

type Source = Pick<PassRequest, 'source' | 'file'>;

export const fileSource = async (path: string, folder = process.cwd()): Promise<Source> => ({
  source: await readSourceFile(resolve(folder, path)),
  file: resolve(folder, path),
});

export function librarySource(name: string): Required<Source> {
  const { source, file } =
    libraryEntry(name) ??
    fail('file-unreadable', {
      message: `There is no file or library entry named ${name}.`,
      fix: 'Check the name. kernelscope list shows the library.',
    });
  return { source, file };
}

const stepRequest = async ({ file, library = '', ...settings }: ProjectStep): Promise<PassRequest> => ({
  ...settings,
  ...(file ? await fileSource(file) : librarySource(library)),
});

export async function readTarget(target: string | PassRequest[], folder: string): Promise<ReadTarget> {
  if (typeof target !== 'string') return { steps: target };
  const path = resolve(folder, target);
  if (isProjectPath(path)) {
    const project = await readProject(path);
    return { project: { ...project, path }, steps: await Promise.all(project.steps.map(stepRequest)) };
  }
  // A file wins over the library, but a folder of results that is named after the entry does not.
  const isEntry = /^[\w-]+$/.test(target) && (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true);
  return { steps: [isEntry ? librarySource(target) : await fileSource(path)] };
}

type Reading = Pick<Overrides, 'raw'> & Picks & { page?: number | 'all' };

/**
 * How an input is read. A project's picks hold for any input, and its layout and axes for any that is `isAlike`: from
 * the same instrument. A page and picks exclude each other, and the caller's choice wins.
 */
function readingOf<Given extends Reading>(
  project: Project | undefined,
  given: Given,
  isOwn: boolean,
  isAlike: boolean,
) {
  const { page: ownPage, raw, axes, ...picks } = project?.input ?? {};
  const stored = (isOwn ? ownPage : undefined) ?? (project?.firstPage ? 0 : undefined);
  const page: Given['page'] | undefined = given.page ?? (hasPicks(given) ? undefined : stored);
  const kept = given.page === undefined ? picksIn({ ...picks, axes: isAlike ? axes : undefined }) : {};
  const all = { ...kept, ...picksIn(given) };
  return {
    page: given.page === undefined && hasPicks({ ...all, channel: undefined }) ? undefined : page,
    raw: given.raw ?? (isAlike ? raw : undefined),
    picks: all,
  };
}

function inputOf(project: Project | undefined, overrides: Overrides, folder: string): PictureRef | undefined {
  const own = project?.input?.file;
  const { input = own } = overrides;
  const isAlike = own === undefined || (typeof input === 'string' && extname(own) === extname(input));
  const { page, raw, picks } = readingOf(project, overrides, overrides.input === undefined, isAlike);
  if (typeof input === 'string') return withPicks({ kind: 'file', path: resolve(folder, input), page, raw }, picks);
  const { axes, series, ...part } = picksIn(overrides);
  const stated = { page: overrides.page || undefined, raw: overrides.raw, axes, series, ...(!input && part) };
  const [stray] = Object.entries(stated).filter(([, value]) => value !== undefined);
  if (stray) {
    fail('usage', {
      message: `The option ${stray[0]} is given, and the input is no file.`,
      fix: 'Name the input file, or leave that option out.',
    });
  }
  return input && withPicks(input, picks);
}

const readSteps = new LRUCache<string, { source: ReturnType<typeof readSource>; headers: Headers }>({ max: 32 });

function readStep({ source: text, file, ...step }: PassRequest, overrides: StepOverrides, folder: string) {
  const defines = { ...step.defines, ...overrides.defines };
  const stated = [overrides, step].flatMap(({ includeFolders = [] }) => includeFolders.flatMap(parseFolders));
  const folders = stated.map((each) => resolve(folder, each));
  const key = JSON.stringify([file, defines, folders]) + text;
  if (!readSteps.get(key)?.headers.areCurrent) {
    const headers = new Headers(file, folders);
    readSteps.set(key, { source: readSource({ text, file, defines, readInclude: headers.find }), headers });
  }
  return readSteps.get(key)!.source;
}

function runOf({ project, steps }: ReadTarget, overrides: Omit<Overrides, 'page'>, folder: string): RunRequest {
  return {
    passes: overrideSteps(steps, overrides, (step) => readStep(step, overrides, folder)),
    region: overrides.region,
    planes: overrides.planes ?? project?.planes,
    tile: overrides.tile,
    device: overrides.device ?? project?.device,
    timeoutSeconds: overrides.timeoutSeconds ?? project?.timeoutSeconds,
    folder,
    project: project?.path,
  };
}

/** Relative paths start from `folder`. */
export const requestOfTarget = (target: ReadTarget, overrides: Overrides, folder: string): RunRequest => ({
  ...runOf(target, overrides, folder),
  input: inputOf(target.project, overrides, folder),
});

export const targetRequest = async (target: string | PassRequest[], overrides: Overrides = {}): Promise<RunRequest> =>
  requestOfTarget(await readTarget(target, process.cwd()), overrides, process.cwd());

/** Without `given` inputs, it takes the project's. */
export function batchRequestOf(
  target: ReadTarget,
  given: string[],
  overrides: Omit<Overrides, 'page'> & Reading,
  folder: string,
): Omit<BatchRequest, 'outputs'> {
  const own = target.project?.input;
  const inputs = given.length || !own?.file ? given : [own.file];
  if (!inputs.length) fail('usage', { message: 'A batch needs inputs.', fix: 'Name files or a folder.' });
  const isAlike = !own?.raw || !inputs.some(hasPictureEnding);
  const reading = readingOf(target.project, overrides, !given.length, isAlike);
  if (reading.page !== undefined) refusePageWith(reading.picks);
  return { run: runOf(target, overrides, folder), inputs, ...reading };
}
