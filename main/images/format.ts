/** What a codec provides, and the limits that all of them keep. */
import {
  SAMPLE_ARRAYS,
  type Picture,
  type Shape,
  sampleCountOf,
  shapeOf,
  type Rescale,
  type Table,
} from '../../common/picture.js';
import type { Box } from '../../common/boxes.js';
import type { Contents, OpenOptions, Place } from './contents.js';
import type { Input } from './input.js';
import { damaged, refuse } from './refusal.js';

/** One page of a file. */
export interface Page extends Picture {
  /** How many pages or frames the file has. */
  pages: number;
  /** What the values stand for, where the file says. It is not applied to `data`. */
  rescale?: Rescale;
  /** The file asks for its least value to be shown as white. */
  minIsWhite?: boolean;
}

/** A format that has axes, and no pages of its own. */
export interface Opener {
  /** `head` is the start of the file as Latin-1 text. */
  recognises(head: string): boolean;
  /** Finds the axes without reading samples. */
  open(input: Input, options: OpenOptions): Contents | Promise<Contents>;
}

/** Without `open`, the first page is decoded, and the others are taken to be like it. */
export interface Reader extends Pick<Opener, 'recognises'>, Partial<Pick<Opener, 'open'>> {
  /** A format without pages may ignore `page`. */
  read(input: Input, page: number): Page | Promise<Page>;
  /** For a format that can read a box of x, y and c from a page at less than the page's cost. */
  readBox?(input: Input, place: Place, box: Box): Picture | Promise<Picture>;
}

export interface PictureWriter {
  /** The picture has been fitted to what the format can hold. `quality` is from 1 to 100. */
  encodePicture(picture: Picture, quality?: number): Uint8Array[] | Promise<Uint8Array[]>;
}

export interface TableWriter {
  encodeTable(table: Table): Uint8Array[];
}

export const MAX_PIXELS = 400e6;
export const MAX_SAMPLE_BYTES = 2 ** 31;

/** A file may be of any size in which each sample has an exact position. */
export function checkExtents(shape: Shape): void {
  const { width, height, channels, depth = 1, times = 1 } = shape;
  const extents = [width, height, channels, ...[depth, times].filter((extent) => extent !== 1)];
  const isWhole = extents.every((extent) => Number.isInteger(extent) && extent > 0);
  if (!isWhole || !Number.isSafeInteger(sampleCountOf(shape))) damaged(`its size is given as ${extents.join(' × ')}`);
}

/** For what is to be in memory at once. */
export function checkShape(shape: Shape): void {
  const { width, height, type } = shape;
  if (width * height > MAX_PIXELS) {
    refuse('picture-too-large', `${width} × ${height} is more than the limit of ${MAX_PIXELS / 1e6} megapixels`);
  }
  checkExtents(shape);
  const count = sampleCountOf(shape);
  if (count * SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT > MAX_SAMPLE_BYTES) {
    const samples = `${width} × ${height} × ${count / (width * height)} samples of ${type}`;
    refuse('picture-too-large', `${samples} are more than the limit of ${MAX_SAMPLE_BYTES / 2 ** 30} GiB`);
  }
}

export function checkPage(page: number, pages: number): void {
  if (Number.isInteger(page) && page >= 0 && page < pages) return;
  refuse('page-missing', `it has no page ${page} (pages count from 0, and its last is ${pages - 1})`);
}

/** Whether a picture that a program has made holds the samples that its shape says. */
export function isWellFormed(picture: Picture): boolean {
  const { width, height, channels, depth = 1, times = 1, stains, type, data } = picture;
  const array = Object.hasOwn(SAMPLE_ARRAYS, type) ? SAMPLE_ARRAYS[type] : undefined;
  // By name, since an array of another realm is no instance.
  const isOfType = ArrayBuffer.isView(data) && data[Symbol.toStringTag] === array?.name;
  const isNamed = !stains || (stains.length === channels && [...stains].every((name) => typeof name === 'string'));
  const isWhole = [width, height, channels, depth, times].every((size) => Number.isInteger(size) && size >= 0);
  return isOfType && isNamed && isWhole && data.length === sampleCountOf(picture);
}

export function blankPicture(shape: Shape): Picture {
  checkShape(shape);
  return { ...shapeOf(shape), data: new SAMPLE_ARRAYS[shape.type](sampleCountOf(shape)) };
}
