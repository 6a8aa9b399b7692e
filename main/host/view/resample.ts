/** Shrinks a rectangle of a raster to a tile, a row at a time. A reader's `y` is a row of the tile. */
import { spread, type Reduction } from '../../../common/view/viewport.js';
import type { Raster, RowReader } from './raster.js';

/** Along each axis. Up to this reduction every pixel counts; beyond it the cost still follows the tile. */
const MAX_TAPS = 4;
const GOLDEN = 0.6180339887;

export function nearestRows(raster: Raster, { rect, width, height }: Reduction): RowReader {
  const read = raster.reader(width === rect.width ? rect : spread(rect.x, rect.width, width));
  const rows = spread(rect.y, rect.height, height);
  return (y) => read(rows[y]!);
}

/** Each tile pixel's taps. Where they skip pixels they are jittered, which turns moiré into faint noise. */
function taps(start: number, length: number, count: number, seed: number): Int32Array {
  const each = Math.min(Math.ceil(length / count), MAX_TAPS);
  const total = count * each;
  if (total >= length) return spread(start, length, total);
  return new Int32Array(total).map((_, i) => {
    const phase = ((i + seed) * (i + seed) * GOLDEN) % 1;
    return start + Math.floor(((i + phase) * length) / total);
  });
}

function accumulate(row: Float64Array, sums: Float64Array, channels: number, across: number, weight: number): void {
  for (let to = 0, from = 0; to < sums.length; to += channels, from += across * channels) {
    for (let channel = 0; channel < channels; channel++) {
      let sum = 0;
      for (let tap = 0; tap < across; tap++) sum += row[from + tap * channels + channel]!;
      sums[to + channel]! += sum * weight;
    }
  }
}

export function meanRows(raster: Raster, { rect, width, height }: Reduction): RowReader {
  const rows = taps(rect.y, rect.height, height, 0);
  const down = rows.length / height;
  const columns = Array.from({ length: down }, (_, tap) => taps(rect.x, rect.width, width, 1 + tap * 977));
  const across = columns[0]!.length / width;
  const readers = columns.map((each) => raster.reader(each));
  const sums = new Float64Array(width * raster.channels);
  return (y) => {
    sums.fill(0);
    readers.forEach((read, tap) =>
      accumulate(read(rows[y * down + tap]!), sums, raster.channels, across, 1 / (across * down)),
    );
    return sums;
  };
}

function keepPeaks(row: Float64Array, peaks: Float64Array, targets: Int32Array): void {
  for (let i = 0; i < row.length; i++) {
    const value = row[i]!;
    if (value === 0) continue;
    const target = targets[i]!;
    if (Math.abs(value) > Math.abs(peaks[target]!) || Number.isNaN(value)) peaks[target] = value;
  }
}

/** Of one channel, the value farthest from zero among all pixels, so that a lone one shows at any zoom. */
export function peakRows(raster: Raster, { rect, width, height }: Reduction): RowReader {
  const read = raster.reader(rect);
  const targets = spread(0, width, rect.width);
  const firstRow = (y: number) => rect.y + Math.round((y * rect.height) / height);
  const peaks = new Float64Array(width);
  return (y) => {
    peaks.fill(0);
    for (let row = firstRow(y); row < firstRow(y + 1); row++) keepPeaks(read(row), peaks, targets);
    return peaks;
  };
}

/** Of one channel, each tile pixel that has a neighbour of another value, so that an outline is thin at any zoom. */
export function outlineRows(raster: Raster, reduction: Reduction): RowReader {
  const { width, height } = reduction;
  const read = nearestRows(raster, reduction);
  const [above, own, outline] = [new Float64Array(width), new Float64Array(width), new Float64Array(width)];
  return (y) => {
    above.set(read(Math.max(y - 1, 0)));
    own.set(read(y));
    const below = read(Math.min(y + 1, height - 1));
    for (let x = 0; x < width; x++) {
      const value = own[x]!;
      const isInner =
        above[x] === value && below[x] === value && (own[x - 1] ?? value) === value && (own[x + 1] ?? value) === value;
      outline[x] = isInner ? 0 : value;
    }
    return outline;
  };
}
