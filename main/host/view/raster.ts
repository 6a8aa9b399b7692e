/** Pictures as rows of doubles, so that one loop serves every sample type at full speed. */
import { fail } from '../../../common/findings/failure.js';
import { SAMPLE_ARRAYS, type Picture, type Rect, type Samples } from '../../../common/picture.js';

/** Reads chosen columns of row `y`, interleaved. The array is reused by the next call. */
export type RowReader = (y: number) => Float64Array;

/** Adjacent columns, or any others. */
export type Columns = { x: number; width: number } | Int32Array;

export interface Raster {
  width: number;
  height: number;
  channels: number;
  reader(columns: Columns): RowReader;
}

export const columnCount = (columns: Columns): number =>
  columns instanceof Int32Array ? columns.length : columns.width;

export const boundsOf = ({ width, height }: Pick<Rect, 'width' | 'height'>): Rect => ({ x: 0, y: 0, width, height });

export function requireInside(rect: Rect, { width, height }: Pick<Rect, 'width' | 'height'>): void {
  if (rect.x + rect.width <= width && rect.y + rect.height <= height) return;
  fail('view-refused', {
    message: `${rect.width}×${rect.height} pixels at (${rect.x}, ${rect.y}) do not lie in a ${width}×${height} picture.`,
    fix: 'Choose a region inside the picture.',
  });
}

type Bits = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/** V8 slows a loop tenfold once it has met more than four kinds of array, and copying needs only the size. */
export function bitsOf({ buffer, byteOffset, length, BYTES_PER_ELEMENT: size }: Samples): Bits {
  const Kind = size === 1 ? Uint8Array : size === 2 ? Uint16Array : size === 4 ? Uint32Array : Float64Array;
  return new Kind(buffer as ArrayBuffer, byteOffset, length);
}

function gather(row: Bits, offsets: Int32Array, target: Bits): void {
  for (let i = 0; i < offsets.length; i++) target[i] = row[offsets[i]!]!;
}

function spanReader({ data, width, channels }: Picture, x: number, count: number): RowReader {
  const row = new Float64Array(count * channels);
  return (y) => {
    const start = (y * width + x) * channels;
    row.set(data.subarray(start, start + row.length));
    return row;
  };
}

function columnReader({ data, width, channels, type }: Picture, columns: Int32Array): RowReader {
  const offsets = new Int32Array(columns.length * channels);
  for (let i = 0, at = 0; i < columns.length; i++) {
    for (let channel = 0; channel < channels; channel++) offsets[at++] = columns[i]! * channels + channel;
  }
  const picked = new SAMPLE_ARRAYS[type](offsets.length);
  const [source, target] = [bitsOf(data), bitsOf(picked)];
  const row = new Float64Array(offsets.length);
  return (y) => {
    gather(source.subarray(y * width * channels, (y + 1) * width * channels), offsets, target);
    row.set(picked);
    return row;
  };
}

export function rasterOf(picture: Picture): Raster {
  const { width, height, channels } = picture;
  return {
    width,
    height,
    channels,
    reader: (columns) =>
      columns instanceof Int32Array ? columnReader(picture, columns) : spanReader(picture, columns.x, columns.width),
  };
}

/** A raster of one channel, whose rows `derive` makes from those of another. */
export function deriveRaster(from: Raster, derive: (row: Float64Array, derived: Float64Array) => void): Raster {
  return {
    ...from,
    channels: 1,
    reader(columns) {
      const read = from.reader(columns);
      const derived = new Float64Array(columnCount(columns));
      return (y) => {
        derive(read(y), derived);
        return derived;
      };
    },
  };
}
