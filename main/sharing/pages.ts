/** Pages that a host and the program above it both see, so that a picture crosses without being copied. */
import { closeSync, ftruncateSync, openSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';

declare const opaque: unique symbol;
export interface Mapping {
  readonly [opaque]: true;
}

interface Routines {
  createMemoryFile(): number;
  mapFile(file: number, byteLength: number): Mapping;
  viewMapping(mapping: Mapping): ArrayBuffer;
  /** Empties such an array buffer. */
  endView(view: ArrayBufferLike): void;
  /** Some array buffer over it has not been collected yet. */
  isViewed(mapping: Mapping): boolean;
  release(mapping: Mapping): void;
  adjustExternalMemory(change: number): void;
}

/** Either side keeps so many stretches of pages for reuse, and so many bytes. */
export interface Kept {
  max: number;
  maxSize: number;
}

/** Only the collector finds that a result is free, and it takes its time. */
export const KEPT_RESULTS: Kept = { max: 32, maxSize: 1 << 29 };
export const KEPT_INPUTS: Kept = { max: 6, maxSize: 1 << 28 };

let loaded: Routines | undefined;
export const routines = (): Routines => (loaded ??= createRequire(import.meta.url)('#addon') as Routines);

/** The file stays open for others to find. It gives nothing where the system refuses, as under a limit on files. */
export function createPages(byteLength: number): { file: number; mapping: Mapping } | undefined {
  const file = routines().createMemoryFile();
  if (file < 0) return undefined;
  try {
    ftruncateSync(file, byteLength);
    return { file, mapping: routines().mapFile(file, byteLength) };
  } catch {
    closeSync(file);
    return undefined;
  }
}

export function openPages(pid: number, file: number, byteLength: number): Mapping {
  const own = openSync(`/proc/${pid}/fd/${file}`, 'r+');
  try {
    return routines().mapFile(own, byteLength);
  } finally {
    closeSync(own);
  }
}

let isPossible: boolean | undefined;

/**
 * It takes Linux with its /proc, and a runtime that allows an array over foreign memory, which Electron does not.
 * A process that has changed its user or has capabilities hides its files from the other.
 */
export function canShare(): boolean {
  if (isPossible !== undefined) return isPossible;
  let pages;
  try {
    pages = createPages(1);
    const isOpen = statSync('/proc/self/fd').uid === process.geteuid?.();
    isPossible = isOpen && !!pages && routines().viewMapping(openPages(process.pid, pages.file, 1)).byteLength === 1;
  } catch {
    isPossible = false;
  }
  if (pages) closeSync(pages.file);
  return isPossible;
}
