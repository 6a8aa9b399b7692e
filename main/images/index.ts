/** Reads and writes pictures and tables. Every failure is a `Failure` that names the file and the cause. */
import { boxOf, cut } from '../../common/boxes.js';
import { FILE_FORMATS } from '../../common/file-formats.js';
import type { Finding } from '../../common/findings/finding.js';
import { shapeOf, type Part, type Picture, type Table } from '../../common/picture.js';
import type { Stored } from '../../common/run/host-protocol.js';
import type { DatasetOptions } from './contents.js';
import { openDataset, readPlane } from './dataset.js';
import type { PageOptions } from './decode.js';
import { isWellFormed, type Page } from './format.js';
import { convert } from './narrow.js';
import { inThread } from './pool.js';
import { naming, refuse } from './refusal.js';
import { replaceFile } from './replace-file.js';
import { checkWritable } from './writable.js';
import { createWriter, ofFile, type WriterOptions } from './writer.js';

export type { DatasetOptions } from './contents.js';
export { openDataset, type Dataset } from './dataset.js';
export type { PageOptions } from './decode.js';
export type { WriteOptions } from './encode.js';
export { isOnePicture, oneOfEachSeries } from './folders.js';
export type { Page } from './format.js';
export { checkHolds, checkWritable } from './writable.js';
export { createWriter, type Writer } from './writer.js';

export interface ReadOptions extends PageOptions, DatasetOptions, Part {}

/** Reads one stored page of a file, whose format is told by its content. Values arrive exactly as stored. */
export const readPage = async (path: string, { page = 0, raw }: PageOptions = {}): Promise<Page> =>
  (await inThread('decode', path, { page, raw })) ?? readPlane(path, page);

/** Reads a file whole with its axes, or a part of it, or with `page` one stored page as a plane. */
export async function readImage(path: string, options: ReadOptions = {}): Promise<Page> {
  const { page, raw, axes, series, ...part } = options;
  if (page !== undefined) {
    const whole = await readPage(path, options);
    const { data, channels, width, height } = cut(whole, boxOf(whole, part, path));
    return { ...whole, width, height, channels, data };
  }
  return (await openDataset(path, { raw, axes, series })).described(part);
}

/** Writes a picture atomically, in the format of the path's ending. The findings tell of scaling and clipping. */
export function writeImage(path: string, given: Picture, options: WriterOptions = {}): Promise<Finding[]> {
  return naming('write', path, async () => {
    const { hasAxes } = FILE_FORMATS[checkWritable(path, 'picture')];
    const { width, height, channels, depth, times, type, data } = given;
    if (!isWellFormed(given)) {
      const sizes = [width, height, channels, depth, times].filter((size) => size !== undefined).join(' × ');
      refuse('format-unwritable', `${data.constructor.name}(${data.length}) is not ${sizes} samples of ${type}`);
    }
    const { picture, findings } = convert({ ...shapeOf(given), data }, (hasAxes && options.type) || type);
    const writer = await createWriter(path, picture, options);
    await writer.write(picture);
    return [...ofFile(path, findings), ...(await writer.finish())];
  });
}

/** Writes a table atomically, as CSV or .npy. */
export function writeTable(path: string, table: Table): Promise<Finding[]> {
  return naming('write', path, async () => {
    const format = checkWritable(path, 'table');
    const short = table.columns.find(({ data }) => data.length < table.rows);
    if (short) refuse('format-unwritable', `column ${short.name} has ${short.data.length} of ${table.rows} rows`);
    await replaceFile(path, (await inThread('encodeTable', path, format, table)).chunks);
    return [];
  });
}

/** Writes a run's output, whose values go back to the input's units in a format that has only integers. */
export const writeStored = (path: string, stored: Stored): Promise<Finding[]> =>
  stored.kind === 'table'
    ? writeTable(path, stored.table)
    : writeImage(path, stored.picture, { scaling: stored.scaling, rescale: stored.rescale });
