/** Reads a kernel's source with its includes from disk, once for each version of them. */
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { macrosOf, type DeviceInfo } from '../../../common/device.js';
import { MAX_SOURCE_LENGTH } from '../../../common/run/request.js';
import { decodeSource } from '../../../common/source/encoding.js';
import { readSource, type Source } from '../../../common/source/read.js';
import { Recent } from './recent.js';

export interface SourceRequest {
  text: string;
  file?: string;
  defines: Record<string, string>;
  includeFolders: string[];
  device: DeviceInfo;
}

interface Reading {
  source: Source;
  /** Every path that was tried, so that a header that appears is noticed as well as one that changes. */
  versions: Map<string, string>;
}

/** Searched last, so that a copy of a library entry finds its headers wherever it is saved. */
const LIBRARY_FOLDER = resolve(createRequire(import.meta.url).resolve('kernelscope/package.json'), '../kernels');

const readings = new Recent<Reading>(64);

/** Empty for what is no readable header. */
function versionOf(path: string): string {
  try {
    const status = statSync(path);
    return status.isFile() && status.size <= MAX_SOURCE_LENGTH ? `${status.mtimeMs} ${status.size}` : '';
  } catch {
    return '';
  }
}

function read({ text, file, defines, includeFolders, device }: SourceRequest): Reading {
  const versions = new Map<string, string>();
  const readInclude = (name: string, from: string | undefined) => {
    const folders = [from, file].flatMap((each) => (each ? dirname(each) : []));
    for (const path of [...folders, ...includeFolders, LIBRARY_FOLDER].map((folder) => resolve(folder, name))) {
      versions.set(path, versionOf(path));
      if (versions.get(path)) return { file: path, text: decodeSource(readFileSync(path)) };
    }
    return undefined;
  };
  return { source: readSource({ text, file, defines, predefined: macrosOf(device), readInclude }), versions };
}

/** Gives the same object while nothing has changed. */
export function sourceOf(request: SourceRequest): Source {
  const key =
    JSON.stringify([request.file, request.defines, request.includeFolders, request.device.index]) + request.text;
  const known = readings.get(key);
  const isCurrent = known && [...known.versions].every(([path, version]) => versionOf(path) === version);
  return (isCurrent ? known : readings.set(key, read(request))).source;
}
