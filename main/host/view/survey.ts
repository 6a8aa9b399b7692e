/** What must be known of a whole picture to show any part of it. */
import { spread } from '../../../common/view/viewport.js';
import type { ShownRaster } from './channels.js';
import { boundsOf, type RowReader } from './raster.js';
import { finish, type Pausable } from './reading.js';

export interface Extent {
  /** Of the finite colour values; `min` exceeds `max` if there are none. */
  min: number;
  max: number;
  alphaMax: number;
  nonFinite: boolean;
}

const SAMPLE_SIDE = 96;
/** Up to here, reading everything is quick enough for a draft. */
const SMALL_SAMPLES = 1 << 19;

function widen(extent: Extent, row: Float64Array, { channels, colours, alpha }: ShownRaster): void {
  let { min, max, alphaMax } = extent;
  for (let channel = 0; channel < colours; channel++) {
    for (let i = channel; i < row.length; i += channels) {
      const value = row[i]!;
      if (value >= min && value <= max) continue;
      if (Number.isFinite(value)) [min, max] = [Math.min(min, value), Math.max(max, value)];
      else extent.nonFinite = true;
    }
  }
  if (alpha) for (let i = channels - 1; i < row.length; i += channels) if (row[i]! > alphaMax) alphaMax = row[i]!;
  Object.assign(extent, { min, max, alphaMax });
}

function* extentOf(shown: ShownRaster, read: RowReader, rows: number): Pausable<Extent> {
  const extent = { min: Infinity, max: -Infinity, alphaMax: 0, nonFinite: false };
  for (let y = 0; y < rows; y++) {
    widen(extent, read(y), shown);
    yield;
  }
  return extent;
}

/** Learns about a picture from a grid of its pixels, and from all of them only when it must. */
export class Survey {
  private exact?: Extent;
  private grid?: Float64Array;
  private estimated?: Extent;

  constructor(private readonly shown: ShownRaster) {}

  get complete(): boolean {
    return this.exact !== undefined;
  }

  get estimate(): Extent {
    return (this.estimated ??= finish(extentOf(this.shown, () => this.sample(), 1)));
  }

  /** Exact, unless `quick` is set and the picture is large and not yet read. */
  *extent(quick: boolean): Pausable<Extent> {
    const { shown } = this;
    if (quick && shown.width * shown.height * shown.channels > SMALL_SAMPLES) return this.exact ?? this.estimate;
    return (this.exact ??= yield* extentOf(shown, shown.reader(boundsOf(shown)), shown.height));
  }

  /** The grid's finite colour values. */
  values(): Float64Array {
    const { channels, colours } = this.shown;
    const sample = this.sample();
    const values = new Float64Array(sample.length);
    let count = 0;
    for (let i = 0; i < sample.length; i++) {
      if (i % channels < colours && Number.isFinite(sample[i])) values[count++] = sample[i]!;
    }
    return values.subarray(0, count);
  }

  private sample(): Float64Array {
    if (this.grid) return this.grid;
    const { width, height, channels } = this.shown;
    const columns = Math.min(width, SAMPLE_SIDE);
    const rows = spread(0, height, Math.min(height, SAMPLE_SIDE));
    // Rows take turns at different columns, or a regular pattern could hide between them.
    const readers = [0.1, 0.37, 0.62, 0.93].map((phase) => this.shown.reader(spread(0, width, columns, phase)));
    const grid = new Float64Array(columns * rows.length * channels);
    rows.forEach((y, i) => grid.set(readers[i % readers.length]!(y), i * columns * channels));
    return (this.grid = grid);
  }
}
