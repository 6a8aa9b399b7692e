/**
 * PoCL keeps every program that it has ever built, and live editing builds one for each keystroke. Ours go into a
 * folder of their own inside its cache, which can be thinned out without touching those of other applications.
 */
import { appendFile, mkdir, readdir, rm, stat, truncate } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const KEPT_PROGRAMS = 1000;
/** PoCL also leaves a scratch file for each build. The newest may be in use. */
const KEPT_SCRATCH_FILES = 100;
const BUILDS_BETWEEN_SWEEPS = 100;

let ownFolder: string | undefined;

/** PoCL reads the variable once, as its devices are listed. The caller's own children must not inherit it. */
export async function withOwnPoclCache<T>(listDevices: () => Promise<T>): Promise<T> {
  const { POCL_CACHE_DIR: chosen, XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const caches = XDG_CACHE_HOME || LOCALAPPDATA || (HOME ? join(HOME, '.cache') : tmpdir());
  process.env.POCL_CACHE_DIR = ownFolder = resolve(chosen || join(caches, 'pocl'), 'kernelscope');
  try {
    return await listDevices();
  } finally {
    if (chosen === undefined) delete process.env.POCL_CACHE_DIR;
    else process.env.POCL_CACHE_DIR = chosen;
  }
}

async function pathsIn(folder: string, pattern: RegExp): Promise<string[]> {
  return (await readdir(folder)).filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

async function keepNewest(count: number, paths: string[], marker = ''): Promise<void> {
  if (paths.length <= count) return;
  const usedAt = (path: string) => stat(join(path, marker)).catch(() => stat(path));
  const used = await Promise.all(paths.map(async (path) => ({ path, at: (await usedAt(path)).mtimeMs })));
  for (const { path } of used.sort((a, b) => b.at - a.at).slice(count))
    await rm(path, { recursive: true, force: true });
}

async function countAndSweep(folder: string): Promise<void> {
  // A byte for each build, so that many short processes count as one long one does.
  const tally = join(folder, 'builds');
  await mkdir(folder, { recursive: true });
  await appendFile(tally, '.');
  if ((await stat(tally)).size < BUILDS_BETWEEN_SWEEPS) return;
  await truncate(tally);
  const buckets = await pathsIn(folder, /^[A-Z]{2}$/);
  const programs = await Promise.all(buckets.map((bucket) => pathsIn(bucket, /^[A-Z]+$/)));
  await keepNewest(KEPT_PROGRAMS, programs.flat(), 'last_accessed');
  await keepNewest(KEPT_SCRATCH_FILES, await pathsIn(folder, /^tempfile_/));
}

/** Never rejects: the folder may be read-only, or another process may be sweeping it too. */
export async function countPoclBuild(): Promise<void> {
  if (ownFolder) await countAndSweep(ownFolder).catch(() => undefined);
}
