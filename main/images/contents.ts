/** What opening a file finds: its axes, and where its samples lie. It is plain data, which passes between threads. */
import type { PerAxis } from '../../common/boxes.js';
import type { Picture, RawLayout, Rescale, Shape } from '../../common/picture.js';
import type { FileInfo } from '../../common/references.js';
import type { YuvMatrix } from '../../common/view/yuv-matrix.js';
import type { StoredType } from './samples.js';

export interface DatasetOptions {
  /** Reads the file as a dump without a header. */
  raw?: RawLayout;
  /** Names the stored axes, the outermost first, such as `zyx`. */
  axes?: string;
  /** Which of the file's separate pictures, from 0. */
  series?: number;
}

export interface OpenOptions extends DatasetOptions {
  path: string;
}

/** Where a page is. */
export interface Place {
  page: number;
  /** Where it is in another file than the one that was opened. */
  path?: string;
  /** Of a TIFF: the offset of the page's directory, where that is known. */
  directory?: number;
  /** Of a TIFF: which of that directory's SubIFDs. */
  sub?: number;
  /** Of a TIFF: a palette is only a way of showing the values. */
  keepsIndices?: boolean;
}

/** The axes along which pages follow each other. */
export type PageAxis = 't' | 'z' | 'c';

export interface PagedStorage {
  kind: 'pages';
  format: FileInfo['format'];
  raw?: RawLayout;
  /** From one page to the next along each axis. */
  steps: Record<PageAxis, number>;
  /** How many samples a page's pixel has, and along which axis they lie. */
  samples: number;
  sampleAxis: PageAxis;
  /** For each level. Without them, pages are the file's own, in order. A gap is a plane that was never stored. */
  levels?: { places: (Place | undefined)[]; sub?: number }[];
  /** Pages differ in their rescale, so each one's is applied. */
  appliesRescale?: boolean;
}

export interface ArrayStorage {
  kind: 'array';
  /** In bytes. */
  start: number;
  /** In samples. */
  steps: PerAxis;
  stored: StoredType;
  bigEndian: boolean;
  /** `start` and `steps` then refer to the inflated bytes. */
  isGzipped?: boolean;
}

export interface ZarrStorage {
  kind: 'zarr';
  /** Of each level's array, within the folder. */
  paths: string[];
  /** For each of an array's dimensions. */
  letters: string;
}

export interface VideoStorage {
  kind: 'video';
  /** How its frames lie on the axes. */
  pages: PagedStorage;
  frame: Shape;
  frames: number;
  /** These two are in the words of the FFmpeg that is installed. */
  pixelFormat: string;
  syncOption: string;
  /** Where FFmpeg gives planes of Y, U and V. */
  matrix?: YuvMatrix;
  /** The times of all frames and of the key frames, ascending, in ticks of so many seconds. */
  seeking?: { stamps: Float64Array; keys: Float64Array; tick: number };
}

/** A lone page, which had to be decoded to be described. */
export interface DecodedStorage {
  kind: 'decoded';
  picture: Picture;
}

export interface Contents extends Pick<FileInfo, 'format' | 'shape' | 'axes' | 'tile' | 'files'> {
  series?: FileInfo['series'];
  /** The levels after the finest. */
  coarser?: Shape[];
  /** How many a reference's `page` can name. By default each plane is one. */
  pages?: number;
  rescale?: Rescale;
  minIsWhite?: boolean;
  /** What the axes may also be, where they were assumed. */
  otherAxes?: string[];
  /** What is irregular in a series of files. */
  doubts?: string[];
  storage: PagedStorage | ArrayStorage | ZarrStorage | VideoStorage | DecodedStorage;
}

export interface Reading {
  picture: Picture;
  /** The files that it came from, besides the one that was opened. */
  others: string[];
}
