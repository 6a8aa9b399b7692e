/** Sources and headers on disk. */
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { keptIn } from '../../common/maps.js';
import { MAX_SOURCE_LENGTH } from '../../common/run/terms.js';
import { decodeSource, isText, NOT_TEXT } from '../../common/source/encoding.js';
import type { FoundFile } from '../../common/source/facts.js';
import { stateOf, type FileState } from './stamp.js';

const libraryFolder = () => resolve(createRequire(import.meta.url).resolve('kernelscope/package.json'), '../kernels');

export function readFromDisk(file: string): FoundFile {
  try {
    const { size } = statSync(file);
    if (size > MAX_SOURCE_LENGTH) return { file, problem: `it has ${size} bytes, and may have ${MAX_SOURCE_LENGTH}` };
    const text = decodeSource(readFileSync(file));
    return isText(text) ? { file, text } : { file, problem: NOT_TEXT };
  } catch (cause) {
    return { file, problem: (cause as Error).message };
  }
}

/** Finds one source's headers, and notices when that would turn out otherwise. */
export class Headers {
  /** Every path that was tried, since a header that appears matters as much as one that changes. */
  readonly #tried = new Map<string, FileState & { found: FoundFile | undefined }>();

  constructor(
    private readonly file: string | undefined,
    private readonly folders: string[],
  ) {}

  /** The library comes last, so that a copy of an entry finds its headers wherever it is saved. */
  readonly find = (name: string, from: string | undefined): FoundFile | undefined => {
    const beside = [from, this.file].flatMap((each) => (each ? dirname(each) : []));
    for (const folder of [...beside, ...this.folders, undefined]) {
      const path = resolve(folder ?? libraryFolder(), name);
      const { found } = keptIn(this.#tried, path, () => {
        const state = stateOf(path);
        const isFile = state.stamp && statSync(path, { throwIfNoEntry: false })?.isFile();
        return { ...state, found: isFile ? readFromDisk(path) : undefined };
      });
      if (found) return found;
    }
    return undefined;
  };

  get stamps(): { path: string; stamp: string }[] {
    return [...this.#tried].flatMap(([path, { found, stamp }]) => (found ? { path, stamp } : []));
  }

  get areCurrent(): boolean {
    for (const [path, { stamp, isSettled }] of this.#tried)
      if (!isSettled || stateOf(path).stamp !== stamp) return false;
    return true;
  }
}
