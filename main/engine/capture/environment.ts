/** Points a program's OpenCL loader at the recorder, and tells the recorder what to keep. */
import { existsSync, opendirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join, resolve } from 'node:path';
import type { Filters } from '../../../common/capture/format/schema.js';
import { fail } from '../../../common/findings/failure.js';

export const MAX_CALLS = 1_000_000;
const VENDORS = '/etc/OpenCL/vendors';

export function recorderPath(): string {
  if (process.platform !== 'linux') {
    fail('capture-unavailable', {
      message: 'Programs can be captured on Linux only.',
      fix: 'Capture it on Linux. The capture can be opened and replayed here.',
    });
  }
  const root = resolve(createRequire(import.meta.url).resolve('kernelscope/package.json'), '..');
  // Another program cannot look into the app's archive.
  const path = join(root.replace(/\.asar$/, '.asar.unpacked'), 'build/Release/recorder.node');
  if (existsSync(path)) return path;
  return fail('capture-unavailable', {
    message: `The recorder ${path} is missing.`,
    fix: 'Run npm rebuild kernelscope where it is installed, or npm run setup in a clone.',
  });
}

const libraryIn = (icd: string): string[] => (existsSync(icd) ? [readFileSync(icd, 'utf8').trim()] : []);

/** Unsorted, as a loader meets them, so that the program's platforms keep their numbers. */
function librariesIn(path: string): string[] {
  const folder = opendirSync(path);
  const libraries = [];
  for (let entry = folder.readSync(); entry; entry = folder.readSync())
    if (entry.name.endsWith('.icd')) libraries.push(...libraryIn(join(path, entry.name)));
  folder.closeSync();
  return libraries;
}

/** The drivers that the loader would have loaded. */
function driversOf(env: NodeJS.ProcessEnv): string[] {
  const { OCL_ICD_FILENAMES: listed = '', OCL_ICD_VENDORS: named, OPENCL_VENDOR_PATH: folder } = env;
  const path = named || folder || VENDORS;
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const single = () => (path.endsWith('.icd') ? libraryIn(resolve(existsSync(path) ? '' : VENDORS, path)) : [path]);
  return [...listed.split(delimiter), ...(isFolder ? librariesIn(path) : named ? single() : [])].filter(Boolean);
}

/** The recorder writes into `folder`. native/recorder/settings.h reads these. */
export function recordingEnvironment(
  { OCL_ICD_FILENAMES, ...env }: NodeJS.ProcessEnv,
  folder: string,
  { kernels = [], launches = [], launchBytes, totalBytes }: Filters,
  guardsReads: boolean,
): NodeJS.ProcessEnv {
  writeFileSync(join(folder, 'recorder.icd'), `${recorderPath()}\n`);
  return {
    ...env,
    // Some loaders join a file's name to it without a slash.
    OCL_ICD_VENDORS: `${folder}/`,
    // A program that comes from a binary cache has no source.
    OPENCV_OPENCL_CACHE_ENABLE: '0',
    PYOPENCL_NO_CACHE: '1',
    KERNELSCOPE_RECORD: folder,
    KERNELSCOPE_RECORD_DRIVERS: driversOf({ ...env, OCL_ICD_FILENAMES }).join('\n'),
    KERNELSCOPE_RECORD_KERNELS: kernels.join('\n'),
    KERNELSCOPE_RECORD_LAUNCHES: launches.flat().join('\n'),
    KERNELSCOPE_RECORD_LAUNCH_BYTES: String(launchBytes),
    KERNELSCOPE_RECORD_TOTAL_BYTES: String(totalBytes),
    KERNELSCOPE_RECORD_CALLS: String(MAX_CALLS),
    KERNELSCOPE_RECORD_GUARD: guardsReads ? '1' : '0',
  };
}
