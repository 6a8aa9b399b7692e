import { mkdir, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { keptIn } from '../../common/maps.js';
import { refuse, systemCause } from './refusal.js';

/** One write takes less than 2 GiB. */
const WRITE_BYTES = 2 ** 26;
/** How long to retry a file that a virus scanner holds. A denied permission takes as long to report. */
const RETRY_MS = 500;

function* pieces(chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
  for (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += WRITE_BYTES) yield chunk.subarray(start, start + WRITE_BYTES);
  }
}

/** A draft may have its format's ending, and a draft of its own. */
const markIn = (name: string): string | undefined => /^(\.kernelscope-\w+)\.\w+\.part(\.\w+)*$/.exec(name)?.[1];

/** A draft is hidden, and its name tells which file it is for in few characters, since that name may be long. */
const draftMark = (path: string): string =>
  markIn(basename(path)) ?? `.kernelscope-${crc32(basename(path)).toString(16)}`;

/** Loading node:crypto takes 5 ms, which a process that writes nothing can spare. */
const randomName = () => process.getBuiltinModule('node:crypto').randomBytes(6).toString('hex');

export const draftOf = (path: string): string => join(dirname(path), `${draftMark(path)}.${randomName()}.part`);

/** Clears away the drafts that a killed writer left. Drafts of other files may be another process's, and stay. */
export class Leftovers {
  private readonly marks = new Map<string, Set<string>>();

  cover(path: string): void {
    keptIn(this.marks, dirname(path), () => new Set()).add(draftMark(path));
  }

  async remove(): Promise<void> {
    for (const [folder, marks] of this.marks) {
      const names = await readdir(folder).catch(() => []);
      const drafts = names.filter((name) => marks.has(markIn(name) ?? ''));
      await Promise.allSettled(drafts.map((name) => rm(join(folder, name), { recursive: true })));
    }
  }
}

/** Writes the whole file, or leaves what was there. */
export async function replaceFile(path: string, chunks: Iterable<Uint8Array>): Promise<void> {
  // Loading it hooks the process's signals, which a program that only reads has no use for.
  const { writeFile } = await import('atomically');
  try {
    await mkdir(dirname(path), { recursive: true });
    // Given a buffer in place of a stream, it takes a full disk's short write for success.
    await writeFile(path, Readable.from(pieces(chunks)), { timeout: RETRY_MS, tmpCreate: draftOf });
  } catch (thrown) {
    refuse('file-unwritable', systemCause(thrown));
  }
}
