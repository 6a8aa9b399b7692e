/** Finds out what a file holds. */
import { copySamples, sizesOf, stepsOf, stridedFrom } from '../../common/boxes.js';
import type { FormatId } from '../../common/file-formats.js';
import type { Contents, OpenOptions } from './contents.js';
import { codecOf, formatOf, readerOf } from './decode.js';
import { blankPicture } from './format.js';
import { openDicomFolder } from './formats/dicom/series.js';
import { openRaw } from './formats/raw.js';
import { isZarr } from './formats/zarr/folder.js';
import { isFolder, withInput, type Input } from './input.js';
import { arrangePages } from './paged.js';
import { checkSeries } from './refusal.js';

/** The pages of an OpenEXR file are separate pictures, and those of other formats the frames of an animation. */
async function openByDecoding(format: FormatId, input: Input, { axes, series = 0 }: OpenOptions): Promise<Contents> {
  const reader = readerOf(format);
  const first = await reader.read(input, 0);
  const parts = format === 'exr' ? first.pages : 1;
  checkSeries(series, parts);
  const { pages, rescale, minIsWhite, ...page } = series ? await reader.read(input, series) : first;
  const across = [{ letter: 't', size: pages / parts }];
  const arranged = arrangePages({ format, page, across, spacing: page.spacing }, axes);
  const { shape, storage } = arranged;
  const names = Array.from({ length: parts }, () => ({ name: '', width: page.width, height: page.height }));
  const contents = { ...arranged, pages, rescale, minIsWhite, series: names };
  if (pages > parts) return contents;
  if (storage.sampleAxis === 'c' && !shape.stains) return { ...contents, storage: { kind: 'decoded', picture: page } };

  const picture = blankPicture(shape);
  const steps = { ...stepsOf(page), [storage.sampleAxis]: 1 };
  copySamples({ data: page.data, offset: 0, steps }, stridedFrom(picture), sizesOf(shape));
  return { ...contents, storage: { kind: 'decoded', picture } };
}

function openFile(input: Input, options: OpenOptions): Contents | Promise<Contents> {
  if (options.raw) return openRaw(input, options.raw, options.axes);
  const format = formatOf(input);
  return codecOf(format).open?.(input, options) ?? openByDecoding(format, input, options);
}

async function openFolder(options: OpenOptions): Promise<Contents> {
  return isZarr(options.path) ? (await import('./formats/zarr/open.js')).openZarr(options) : openDicomFolder(options);
}

export async function openContents(options: OpenOptions): Promise<Contents> {
  const { path } = options;
  const contents = await (isFolder(path) ? openFolder(options) : withInput(path, (input) => openFile(input, options)));
  checkSeries(options.series ?? 0, contents.series?.length ?? 1);
  return contents;
}
