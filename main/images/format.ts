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

export interface Reader {
  /** `head` is the start of the file as Latin-1 text. */
  recognises(head: string): boolean;
  /** A format without pages may ignore `page`. */
  read(input: Input, page: number): Page | Promise<Page>;
}

export interface PictureWriter {
  /** The picture has been fitted to what the format can hold. `quality` is from 1 to 100. */
  encodePicture(picture: Picture, quality?: number): Uint8Array[] | Promise<Uint8Array[]>;
}

export interface TableWriter {
  encodeTable(table: Table): Uint8Array[];
}

const MAX_PIXELS = 400e6;
const MAX_SAMPLE_BYTES = 2 ** 31;

export function checkShape({ width, height, channels, type }: Shape): void {
  const size = `${width} × ${height}`;
  if (![width, height, channels].every((extent) => Number.isInteger(extent) && extent > 0)) {
    damaged(`its size is given as ${size} × ${channels}`);
  }
  if (width * height > MAX_PIXELS) {
    refuse('picture-too-large', `${size} is more than the limit of ${MAX_PIXELS / 1e6} megapixels`);
  }
  if (width * height * channels * SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT > MAX_SAMPLE_BYTES) {
    const limit = `${MAX_SAMPLE_BYTES / 2 ** 30} GiB`;
    refuse('picture-too-large', `${size} × ${channels} samples of ${type} are more than the limit of ${limit}`);
  }
}

export function checkPage(page: number, pages: number): void {
  if (Number.isInteger(page) && page >= 0 && page < pages) return;
  refuse('page-missing', `it has no page ${page} (pages count from 0, and its last is ${pages - 1})`);
}

/** Whether a picture that a program has made holds the samples that its shape says. */
export function isWellFormed({ width, height, channels, type, data }: Picture): boolean {
  const array = Object.hasOwn(SAMPLE_ARRAYS, type) ? SAMPLE_ARRAYS[type] : undefined;
  // By name, since an array of another realm is no instance.
  const isOfType = ArrayBuffer.isView(data) && data[Symbol.toStringTag] === array?.name;
  return isOfType && [width, height, channels].every(Number.isInteger) && data.length === width * height * channels;
}

export function blankPicture(shape: Shape): Picture {
  checkShape(shape);
  return { ...shapeOf(shape), data: new SAMPLE_ARRAYS[shape.type](sampleCountOf(shape)) };
}
