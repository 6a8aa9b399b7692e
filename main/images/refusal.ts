/** How a codec turns a file down. It gives the cause; `naming` adds which file it was. */
import { fileCodes } from '../../common/findings/codes/files.js';
import { fail } from '../../common/findings/failure.js';

type FileCode = keyof typeof fileCodes;

export class Refusal extends Error {
  constructor(
    readonly code: FileCode,
    cause: string,
  ) {
    super(cause);
  }
}

export function refuse(code: FileCode, cause: string): never {
  throw new Refusal(code, cause);
}

export function damaged(cause: string): never {
  refuse('picture-damaged', `it is damaged (${cause})`);
}

export function truncated(): never {
  refuse('picture-damaged', 'it is truncated (the file ends before its picture does)');
}

export function unsupported(kind: string): never {
  refuse('picture-unsupported', `${kind} is not supported`);
}

export const reasonOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  EEXIST: 'a part of its path is not a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the disk or ulimit -f allows',
  ENAMETOOLONG: 'its name is too long',
};

export const systemCause = (thrown: unknown): string =>
  SYSTEM_CAUSES[(thrown as NodeJS.ErrnoException).code ?? ''] ?? reasonOf(thrown);

export async function naming<T>(verb: 'read' | 'write', file: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    fail(thrown.code, { message: `Cannot ${verb} ${file}: ${thrown.message}.` });
  }
}

/** Runs a library's decompressor, whose errors mean that the data is damaged. */
export function decompressing<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    damaged(`its data does not decompress: ${reasonOf(thrown)}`);
  }
}

export function checkSeries(series: number, count: number): void {
  if (series < count) return;
  refuse('part-missing', `it has no series ${series} (they count from 0, and its last is ${count - 1})`);
}

/** Words the system's errors as those of writing `path`. */
export const writing = <T>(path: string, work: () => T | Promise<T>): Promise<T> =>
  naming('write', path, async () => {
    try {
      return await work();
    } catch (thrown) {
      if (thrown instanceof Refusal || !(thrown as NodeJS.ErrnoException).syscall) throw thrown;
      refuse('file-unwritable', systemCause(thrown));
    }
  });
