/** Exact figures for a rectangle of a picture, in two passes: the second needs the first one's mean and extent. */
import { isFloat, SAMPLE_RANGES, type Picture, type Rect } from '../../../common/picture.js';
import type { ChannelStatistics, Statistics } from '../../../common/view/protocol.js';
import { rasterOf, requireInside } from './raster.js';
import type { Pausable } from './reading.js';

const BINS = 256;

class ChannelTally {
  count = 0;
  nan = 0;
  infinite = 0;
  min = Infinity;
  max = -Infinity;
  private sum = 0;
  private squares = 0;
  private readonly histogram = new Float64Array(BINS);

  constructor(
    private readonly channel: number,
    private readonly channels: number,
  ) {}

  /** Each row is summed apart, which keeps the rounding error of a long sum small. */
  add(row: Float64Array): void {
    let { min, max } = this;
    let [sum, count] = [0, 0];
    for (let i = this.channel; i < row.length; i += this.channels) {
      const value = row[i]!;
      if (value - value === 0) {
        if (value < min) min = value;
        if (value > max) max = value;
        sum += value;
        count++;
      } else if (Number.isNaN(value)) this.nan++;
      else this.infinite++;
    }
    Object.assign(this, { min, max, sum: this.sum + sum, count: this.count + count });
  }

  bin(row: Float64Array, { start, width, count }: Statistics['bins']): void {
    const { histogram } = this;
    const mean = this.sum / this.count;
    let squares = 0;
    for (let i = this.channel; i < row.length; i += this.channels) {
      const value = row[i]!;
      if (value - value !== 0) continue;
      squares += (value - mean) * (value - mean);
      histogram[Math.min(((value - start) / width) | 0, count - 1)]!++;
    }
    this.squares += squares;
  }

  result(bins: number): ChannelStatistics {
    const { count, nan, infinite } = this;
    const [min, max] = count ? [this.min, this.max] : [NaN, NaN];
    const [mean, deviation] = [this.sum / count, Math.sqrt(this.squares / count)];
    return { count, nan, infinite, min, max, mean, deviation, histogram: this.histogram.slice(0, bins) };
  }
}

/** Integer bins hold equally many values each, or the histogram would show a comb that the picture does not have. */
function binsFor({ type }: Picture, min: number, max: number): Statistics['bins'] {
  if (type === 'u8' || type === 'i8') return { start: SAMPLE_RANGES[type][0], width: 1, count: BINS };
  if (!(min < max)) return { start: min === max ? min : 0, width: 1, count: 1 };
  if (isFloat(type)) return { start: min, width: max / BINS - min / BINS, count: BINS };
  const width = Math.ceil((max - min + 1) / BINS);
  return { start: min, width, count: Math.ceil((max - min + 1) / width) };
}

export function* measure(picture: Picture, rect: Rect): Pausable<Statistics> {
  requireInside(rect, picture);
  const read = rasterOf(picture).reader(rect);
  const tallies = Array.from({ length: picture.channels }, (_, channel) => new ChannelTally(channel, picture.channels));

  function* pass(visit: (tally: ChannelTally, row: Float64Array) => void): Pausable<void> {
    for (let y = rect.y; y < rect.y + rect.height; y++) {
      const row = read(y);
      for (const tally of tallies) visit(tally, row);
      yield;
    }
  }

  yield* pass((tally, row) => tally.add(row));
  const bins = binsFor(picture, Math.min(...tallies.map((it) => it.min)), Math.max(...tallies.map((it) => it.max)));
  yield* pass((tally, row) => tally.bin(row, bins));
  return { bins, channels: tallies.map((tally) => tally.result(bins.count)) };
}
