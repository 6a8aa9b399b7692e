/** Draws a result as a thumbnail: what went in at the left, and what came out in the rest. */
import type { Picture, Table } from '../../../common/picture.js';
import type { Stored } from '../../../common/run/host-protocol.js';
import { labelColour } from '../../../common/view/colour-maps.js';

const [WIDTH, HEIGHT] = [240, 150];
const SPLIT = 72;
const GROUND = [22, 24, 27];
const BAR = [90, 162, 245];

type Colours = (x: number, y: number, channel: number) => number;

/** Leaves out the outer hundredth at each end, so that a few peaks do not turn the rest black. */
function rangeOf({ data, type }: Picture): [number, number] {
  if (type === 'u8') return [0, 255];
  const sorted = Float64Array.from(data).filter(Number.isFinite).sort();
  const tail = Math.floor(sorted.length / 100);
  return [sorted[tail] ?? 0, sorted.at(-1 - tail) ?? 1];
}

/** The picture covers the thumbnail, from its top left. 32-bit integers are labels. */
function pictureColours(picture: Picture): Colours {
  const { width, height, channels, type, data } = picture;
  const [low, high] = rangeOf(picture);
  const scale = Math.min(width / WIDTH, height / HEIGHT);
  return (x, y, channel) => {
    const pixel = Math.floor(y * scale) * width + Math.floor(x * scale);
    const value = data[pixel * channels + (channels < 3 ? 0 : channel)]!;
    if (type === 'i32') return value && labelColour(value)[channel]!;
    return (255 * (value - low)) / (high - low);
  };
}

/** Bars for the first column that is no mere numbering, or for each column where there are only a few rows. */
function tableColours({ rows, columns }: Table): Colours {
  const series = columns.map(({ data }) => Array.from<number | bigint>(data).map(Number));
  const falls = (values: number[]) => values.some((value, row) => value < (values[row - 1] ?? value));
  const shares = (values: number[] = []) => values.map((value) => value / Math.max(...values));
  const bars = rows > 4 ? shares(series.find(falls)) : series.flatMap(shares);
  const pitch = (WIDTH - SPLIT) / bars.length;
  return (x, y, channel) => {
    const isGap = pitch >= 4 && (x - SPLIT) % pitch < 1;
    const isBar = !isGap && HEIGHT - y <= 0.9 * HEIGHT * (bars[Math.floor((x - SPLIT) / pitch)] ?? 0);
    return (isBar ? BAR : GROUND)[channel]!;
  };
}

/** As BGRA, which is Electron's order. */
export function sketch(input: Stored, result: Stored) {
  const [before, after] = [input, result].map((stored) =>
    stored.kind === 'picture' ? pictureColours(stored.picture) : tableColours(stored.table),
  );
  const data = new Uint8ClampedArray(4 * WIDTH * HEIGHT).map((_, i) => {
    const [x, y, channel] = [(i >> 2) % WIDTH, Math.floor(i / 4 / WIDTH), i % 4];
    return channel === 3 || x === SPLIT ? 255 : (x < SPLIT ? before : after)!(x, y, 2 - channel);
  });
  return { width: WIDTH, height: HEIGHT, data };
}
