/** Reads and writes pictures and tables. Every failure is a `Failure` that names the file and the cause. */
import { extname } from 'node:path';
import { FILE_FORMATS, WRITABLE_FORMATS, type ResultKind, type WritableFormat } from '../../common/file-formats.js';
import { fileCodes } from '../../common/findings/codes/files.js';
import { fail } from '../../common/findings/failure.js';
import { note, type Finding } from '../../common/findings/finding.js';
import type { Picture, Table } from '../../common/picture.js';
import type { Stored } from '../../common/run/host-protocol.js';
import type { ReadOptions } from './decode.js';
import type { Encoded, WriteOptions } from './encode.js';
import { isWellFormed, type Page } from './format.js';
import { pictureAsNpy } from './formats/npy.js';
import { pictureAsTiff } from './formats/tiff/write.js';
import { inThread } from './pool.js';
import { naming, refuse } from './refusal.js';
import { replaceFile } from './replace-file.js';

export type { ReadOptions } from './decode.js';
export type { WriteOptions } from './encode.js';
export type { Page } from './format.js';

/** Reads one page of a picture file, whose format is told by its content. Values arrive exactly as stored. */
export const readImage = (path: string, { page, raw }: ReadOptions = {}): Promise<Page> =>
  inThread('decode', path, path, { page, raw });

/** Like `readImage`, for a file's bytes. Messages call them `name`. */
export const decodeImage = (bytes: Uint8Array, name: string, { page, raw }: ReadOptions = {}): Promise<Page> =>
  inThread('decode', name, bytes, { page, raw });

/** Gives the format that a path's ending names, and fails if that cannot hold this kind of result. */
export function checkWritable<Kind extends ResultKind>(path: string, kind: Kind): WritableFormat<Kind> {
  const ending = extname(path);
  const formats = WRITABLE_FORMATS[kind];
  const format = formats.find(({ endings }) => endings.includes(ending.slice(1).toLowerCase()));
  if (format) return format.id;
  fail('format-unwritable', {
    message: `Cannot write ${path}: ${ending ? `a ${kind} cannot be saved as ${ending}` : 'it has no ending'}.`,
    fix: `End its name in one of ${formats.map(({ endings }) => `.${endings[0]}`).join(', ')}.`,
  });
}

function save(path: string, encode: () => Encoded | Promise<Encoded>): Promise<Finding[]> {
  return naming('write', path, async () => {
    const { chunks, findings } = await encode();
    await replaceFile(path, chunks);
    return findings.map((finding) => ({ ...finding, message: `${path}: ${finding.message}` }));
  });
}

/** Writes a picture atomically, in the format of the path's ending. The findings tell of scaling and clipping. */
export function writeImage(path: string, picture: Picture, options: WriteOptions = {}): Promise<Finding[]> {
  return save(path, () => {
    const format = checkWritable(path, 'picture');
    const { width, height, channels, type, data } = picture;
    if (!isWellFormed(picture)) {
      const given = `${data.constructor.name}(${data.length})`;
      refuse('format-unwritable', `${given} is not ${width} × ${height} × ${channels} samples of ${type}`);
    }
    // With nothing to encode, a thread would only cost a copy.
    if (format === 'npy' && !options.type) return { chunks: pictureAsNpy(picture), findings: [] };
    if (format === 'tiff' && !options.type) return { chunks: pictureAsTiff(picture), findings: [] };
    return inThread('encodePicture', path, format, { width, height, channels, type, data }, options);
  });
}

/** Writes a table atomically, as CSV or .npy. */
export function writeTable(path: string, table: Table): Promise<Finding[]> {
  return save(path, () => {
    const format = checkWritable(path, 'table');
    const short = table.columns.find(({ data }) => data.length < table.rows);
    if (short) refuse('format-unwritable', `column ${short.name} has ${short.data.length} of ${table.rows} rows`);
    return inThread('encodeTable', path, format, table);
  });
}

/** Writes a run's output, whose values go back to the input's units in a format that has only integers. */
export async function writeStored(path: string, stored: Stored): Promise<Finding[]> {
  if (stored.kind === 'table') return writeTable(path, stored.table);
  const findings = await writeImage(path, stored.picture, { scaling: stored.scaling });
  if (!stored.rescale) return findings;
  const isFitted = FILE_FORMATS[checkWritable(path, 'picture')].integers;
  const { scale = 1, offset = 0 } = (isFitted && stored.scaling) || {};
  const slope = stored.rescale.slope / scale;
  const intercept = stored.rescale.intercept - offset * slope;
  if (slope === 1 && intercept === 0) return findings;
  const message = `${path} has stored values: ${stored.rescale.unit || 'rescaled'} = value × ${slope} + ${intercept}.`;
  return [...findings, note('values-not-rescaled', { message, fix: fileCodes['values-not-rescaled'].fix })];
}
