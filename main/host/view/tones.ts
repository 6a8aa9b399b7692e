/** Turns rows of values into a tile's bytes. */
import { keptIn } from '../../../common/maps.js';
import {
  colourAt,
  FINDING_COLOUR,
  labelColour,
  LEVELS,
  MASK_COLOUR,
  NON_FINITE,
  packColour,
  WARM_MASK_COLOUR,
} from '../../../common/view/colour-maps.js';
import type { DisplayRange, Look, TilePixels } from '../../../common/view/protocol.js';
import type { Reduction } from '../../../common/view/viewport.js';
import type { ShownRaster } from './channels.js';
import type { RowReader } from './raster.js';
import type { Pausable } from './reading.js';

export interface Tones extends Omit<Look, 'range'> {
  range: DisplayRange;
  /** The alpha that hides the background; left out to ignore alpha. */
  opaque?: number;
}

const TOP = LEVELS - 1;
const palettes = new Map<string, Uint32Array>();

export function paletteOf({ colourMap, tint }: Omit<Look, 'range'>): Uint32Array {
  return keptIn(palettes, `${colourMap} ${tint}`, () => {
    const colours = Array.from({ length: LEVELS }, (_, level) => colourAt(colourMap, level, tint));
    return Uint32Array.from([...colours, ...Object.values(NON_FINITE).map((it) => it.colour)], packColour);
  });
}

export const MARK_PALETTES = {
  mask: Uint32Array.of(0, packColour(MASK_COLOUR)),
  'warm-mask': Uint32Array.of(0, packColour(WARM_MASK_COLOUR)),
  finding: Uint32Array.of(0, packColour(FINDING_COLOUR)),
  labels: new Uint32Array(LEVELS).map((_, label) => label && packColour(labelColour(label))),
};

export const gainOf = ({ low, high }: DisplayRange): number => TOP / (high - low || Number.MIN_VALUE);

export function levelOf(value: number, low: number, gain: number): number {
  const level = (value - low) * gain + 0.5;
  return level >= TOP ? TOP : level > 0 ? level | 0 : 0;
}

const nonFinite = (value: number) => (value > 0 ? NON_FINITE.above : value < 0 ? NON_FINITE.below : NON_FINITE.nan);

/** Both row functions tell whether a value was not finite. */
function toneLevels(row: Float64Array, { channels }: ShownRaster, range: DisplayRange, levels: Uint16Array): boolean {
  const { low } = range;
  const gain = gainOf(range);
  let seen = false;
  for (let i = 0; i < levels.length; i++) {
    const value = row[i * channels]!;
    if (value - value === 0) levels[i] = levelOf(value, low, gain);
    else [levels[i], seen] = [nonFinite(value).level, true];
  }
  return seen;
}

function toneColours(
  row: Float64Array,
  { channels, colours }: ShownRaster,
  range: DisplayRange,
  rgb: Uint8Array,
): boolean {
  const { low } = range;
  const gain = gainOf(range);
  let seen = false;
  for (let to = 0, from = 0; to < rgb.length; to += 3, from += channels) {
    const red = row[from]!;
    const green = row[from + 1]!;
    const blue = colours > 2 ? row[from + 2]! : low;
    const sum = red / 4 + green / 4 + blue / 4;
    if (sum - sum === 0) {
      rgb[to] = levelOf(red, low, gain);
      rgb[to + 1] = levelOf(green, low, gain);
      rgb[to + 2] = levelOf(blue, low, gain);
    } else {
      rgb.set(nonFinite(sum).colour, to);
      seen = true;
    }
  }
  return seen;
}

/** Tells whether anything shows through. An alpha that is not a number hides nothing of its pixel. */
function toneAlpha(row: Float64Array, { channels }: ShownRaster, opaque: number, alpha: Uint8ClampedArray): boolean {
  const gain = TOP / opaque;
  let clear = false;
  for (let i = 0; i < alpha.length; i++) {
    const level = row[(i + 1) * channels - 1]! * gain;
    if (level < TOP - 0.5) [alpha[i], clear] = [level, true];
  }
  return clear;
}

export function* tonePicture(
  read: RowReader,
  shown: ShownRaster,
  { width, height }: Reduction,
  { range, opaque, ...look }: Tones,
): Pausable<{ pixels: TilePixels; nonFinite: boolean }> {
  const toned = shown.colours === 1 ? new Uint16Array(width * height) : new Uint8Array(3 * width * height);
  const stride = toned.length / height;
  const alphas = new Uint8ClampedArray(opaque ? width * height : 0).fill(TOP);
  let [special, clear] = [false, false];
  for (let y = 0; y < height; y++) {
    const row = read(y);
    const to = toned.subarray(y * stride, (y + 1) * stride);
    if (to instanceof Uint16Array ? toneLevels(row, shown, range, to) : toneColours(row, shown, range, to)) {
      special = true;
    }
    if (opaque && toneAlpha(row, shown, opaque, alphas.subarray(y * width, (y + 1) * width))) clear = true;
    yield;
  }
  const alpha = clear ? alphas : undefined;
  const pixels: TilePixels =
    toned instanceof Uint16Array
      ? { format: 'levels', levels: special ? toned : new Uint8Array(toned), palette: paletteOf(look), alpha }
      : { format: 'rgb', rgb: toned, alpha };
  return { pixels, nonFinite: special };
}

function toneMarkRow(row: Float64Array, colours: number, levels: Uint8Array): void {
  for (let i = 0; i < row.length; i++) {
    const value = row[i]!;
    if (value !== 0) levels[i] = 1 + ((Math.ceil(Math.abs(value)) - 1) % colours || 0);
  }
}

export function* toneMarks(read: RowReader, { width, height }: Reduction, palette: Uint32Array): Pausable<TilePixels> {
  const levels = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    toneMarkRow(read(y), Math.min(palette.length, LEVELS) - 1, levels.subarray(y * width, (y + 1) * width));
    yield;
  }
  return { format: 'levels', levels, palette };
}

/** Adds the colours of a tile of levels to `sum`, which has three bytes for each pixel. */
export function addColours(pixels: TilePixels, sum: Uint8ClampedArray): void {
  if (pixels.format !== 'levels') return;
  const { levels, palette } = pixels;
  for (let i = 0, at = 0; i < levels.length; i++, at += 3) {
    const colour = palette[levels[i]!]!;
    sum[at]! += colour & 0xff;
    sum[at + 1]! += (colour >> 8) & 0xff;
    sum[at + 2]! += (colour >> 16) & 0xff;
  }
}
