/** Kernels and projects on disk. */
import { readFile, stat } from 'node:fs/promises';
import { fail } from '../../common/findings/failure.js';
import type { FileRead } from '../../common/run/report.js';
import { MAX_SOURCE_LENGTH } from '../../common/run/terms.js';
import { decodeSource, encodeSource, isText, NOT_TEXT } from '../../common/source/encoding.js';
import { naming, systemCause } from '../images/refusal.js';
import { replaceFile } from '../images/replace-file.js';
import { stateOf } from '../files/stamp.js';

async function read(path: string, decode: (bytes: Buffer) => string): Promise<string> {
  const refuse = (cause: string, fix = 'Name a .cl file or a project.') =>
    fail('file-unreadable', { message: `Cannot read ${path}: ${cause}.`, fix });
  const unreadable = (thrown: unknown) => refuse(systemCause(thrown), 'Check the path and its permissions.');

  const status = await stat(path).catch(unreadable);
  if (status.isDirectory()) refuse('it is a folder');
  if (status.size > MAX_SOURCE_LENGTH) refuse(`it has ${status.size} bytes, and may have ${MAX_SOURCE_LENGTH}`);
  const text = decode(await readFile(path).catch(unreadable)).replace(/^\ufeff/, '');
  const fix = 'If this is a kernel or a project, save it as UTF-8. A picture is the input (-i on the command line).';
  return isText(text) ? text : refuse(NOT_TEXT, fix);
}

/** The file's text, without a byte-order mark. */
export const readText = (path: string): Promise<string> => read(path, String);

/** Likewise, but bytes that are not UTF-8 are kept for `writeSourceFile` and the compiler. */
export const readSourceFile = (path: string): Promise<string> => read(path, decodeSource);

/** Writes the whole text, or leaves what was there. */
export const writeText = (path: string, text: string | Uint8Array): Promise<void> =>
  naming('write', path, () => replaceFile(path, [Buffer.from(text)]));

export const writeSourceFile = (path: string, text: string): Promise<void> => writeText(path, encodeSource(text));

export const stampOf = (path: string): FileRead => ({ path, stamp: stateOf(path).stamp });
