/** Pixels and tables as plain data, which survives a process boundary. */

export const SAMPLE_ARRAYS = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;

export type SampleType = keyof typeof SAMPLE_ARRAYS;
export const SAMPLE_TYPES = Object.keys(SAMPLE_ARRAYS) as SampleType[];

export type Samples =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** The least and greatest value of each type. */
export const SAMPLE_RANGES: Record<SampleType, readonly [number, number]> = {
  u8: [0, 0xff],
  i8: [-0x80, 0x7f],
  u16: [0, 0xffff],
  i16: [-0x8000, 0x7fff],
  u32: [0, 0xffffffff],
  i32: [-0x80000000, 0x7fffffff],
  f32: [-Infinity, Infinity],
  f64: [-Infinity, Infinity],
};

export const isFloat = (type: SampleType): boolean => type === 'f32' || type === 'f64';

/** How far apart samples lie. */
export interface Spacing {
  x: number;
  y: number;
  z?: number;
  /** Such as `mm` or `µm`. */
  unit: string;
}

/** All that a picture is, but for its samples. */
export interface Shape {
  width: number;
  height: number;
  /** Slices along z. By default 1. */
  depth?: number;
  /** Points in time. By default 1. */
  times?: number;
  channels: number;
  /** A name for each channel, where they are separate measurements. Otherwise 1 to 4 mean Y, YA, RGB and RGBA. */
  stains?: readonly string[];
  type: SampleType;
  /** Missing where it is not known. */
  spacing?: Spacing;
  /** Seconds from one point in time to the next, where that is known. */
  interval?: number;
  /** Where a scan lies in the patient: NIfTI's three rows of four, from (x, y, z, 1) to right, front and top. */
  affine?: readonly number[];
}

export interface Picture extends Shape {
  /** Top row first, without padding. The axes nest as t, z, c, y, x for stains, and as t, z, y, x, c for colour. */
  data: Samples;
}

export const sampleCountOf = ({ width, height, depth = 1, times = 1, channels }: Shape): number =>
  width * height * depth * times * channels;

export const hasSameSides = (a: Shape, b: Shape): boolean =>
  a.width === b.width && a.height === b.height && (a.depth ?? 1) === (b.depth ?? 1);

/** The shape alone, of anything that has one. */
export const shapeOf = ({
  width,
  height,
  depth,
  times,
  channels,
  stains,
  type,
  spacing,
  interval,
  affine,
}: Shape): Shape => ({
  width,
  height,
  channels,
  type,
  ...(depth && { depth }),
  ...(times && { times }),
  ...(stains && { stains }),
  ...(spacing && { spacing }),
  ...(interval && { interval }),
  ...(affine && { affine }),
});

/** What stored values stand for: `value * slope + intercept`. */
export interface Rescale {
  slope: number;
  intercept: number;
  /** Such as `HU`. Empty where the file names none. */
  unit: string;
}

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Neighbours along an axis. */
export interface Span {
  first: number;
  count: number;
}

/** A box of a picture. All count from 0, and an axis that is left out is taken whole. */
export interface Part {
  channel?: number | Span;
  slice?: number | Span;
  time?: number | Span;
  /** In the pixels of the level. */
  rect?: Rect;
  /** Of a file's pyramid. By default 0, the finest. */
  level?: number;
}

/** How to read a file that has no header. */
export interface RawLayout extends Pick<Shape, 'width' | 'height' | 'channels' | 'type'> {
  /** Bytes from one row to the next; by default the rows touch. */
  pitch?: number;
  /** Bytes before the first row. */
  offset?: number;
  bigEndian?: boolean;
}

export interface Column {
  name: string;
  data: Samples | BigInt64Array | BigUint64Array;
}

/** A 1-D result: one column for a scalar element, and one for each component or field of a vector or struct. */
export interface Table {
  rows: number;
  columns: Column[];
}
