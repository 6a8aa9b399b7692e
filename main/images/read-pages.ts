/** Puts a box together from the pages that hold it. */
import { basename } from 'node:path';
import { copySamples, cut, rectOf, sizesOf, stridedFrom } from '../../common/boxes.js';
import type { Picture, Shape } from '../../common/picture.js';
import type { PagedStorage } from './contents.js';
import { readerOf } from './decode.js';
import { blankPicture, type Page } from './format.js';
import { readRawRect } from './formats/raw.js';
import { withInput, type Input } from './input.js';
import { assemble, type PageRead } from './paged.js';
import { damaged, Refusal, refuse } from './refusal.js';

function rescaled({ rescale, ...page }: Page): Picture {
  const { slope = 1, intercept = 0 } = rescale ?? {};
  const data = new Float32Array(page.data.length).map((_, i) => page.data[i]! * slope + intercept);
  return { ...page, type: 'f32', data };
}

/** A GIF's frame has alpha only if it uses it. */
function withAlpha(page: Picture): Picture {
  const picture = blankPicture({ ...page, channels: 4 });
  picture.data.fill(0xff);
  copySamples(stridedFrom(page), stridedFrom(picture), sizesOf(page));
  return picture;
}

async function readPiece(input: Input, pages: PagedStorage, whole: Shape, { place, box }: PageRead): Promise<Picture> {
  if (pages.format === 'raw') {
    const rows = readRawRect(input, pages.raw!, place.page, rectOf(box));
    return cut(rows, { ...box, start: { ...box.start, x: 0, y: 0 } });
  }
  const reader = readerOf(pages.format);
  if (reader.readBox) return reader.readBox(input, place, box);
  const page = await reader.read(input, place.page);
  if (page.width !== whole.width || page.height !== whole.height) damaged(`its page ${place.page} is of another size`);
  if (page.channels < pages.samples && pages.format !== 'gif') damaged(`its page ${place.page} has fewer channels`);
  return cut(pages.appliesRescale ? rescaled(page) : page.channels < pages.samples ? withAlpha(page) : page, box);
}

/** `whole` is the shape of the level, and `shape` that of the box. */
export function readPages(path: string, pages: PagedStorage, whole: Shape, shape: Shape, reads: PageRead[]) {
  const readFrom = (file: string, read: PageRead) =>
    withInput(file, async (input) => {
      const piece = await readPiece(input, pages, whole, read);
      return piece.type === shape.type ? piece : damaged(`its pages are of both ${shape.type} and ${piece.type}`);
    }).catch((thrown: unknown) => {
      if (file === path || !(thrown instanceof Refusal)) throw thrown;
      refuse(thrown.code, `of its file ${basename(file)}, ${thrown.message}`);
    });
  return assemble(pages, shape, reads, (read) => readFrom(read.place.path ?? path, read));
}
