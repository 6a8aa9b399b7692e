/** Moves samples about without changing them. */
import type { Picture, Rect, Shape, Spacing } from '../../common/picture.js';
import { blankPicture } from './format.js';
import { damaged } from './refusal.js';

/** Where a picture's samples lie in another array: the first one, and the steps along each axis. */
export interface Strides {
  start: number;
  x: number;
  y: number;
  channel: number;
}

/** Blocks of this many columns keep a transposing copy within the cache. */
const BLOCK = 64;

/** Copies the samples of `source`, which lie as `strides` say, into the usual order. */
export function gather(source: Picture, strides: Strides): Picture {
  const picture = blankPicture(source);
  const { width, height, channels, data } = picture;
  for (let left = 0; left < width; left += BLOCK) {
    const right = Math.min(left + BLOCK, width);
    for (let y = 0; y < height; y++) {
      let to = (y * width + left) * channels;
      for (let x = left; x < right; x++) {
        const from = strides.start + x * strides.x + y * strides.y;
        for (let c = 0; c < channels; c++) data[to++] = source.data[from + c * strides.channel]!;
      }
    }
  }
  return picture;
}

export function firstChannels(picture: Picture, channels: number): Picture {
  if (channels === picture.channels) return picture;
  return gather(
    { ...picture, channels },
    { start: 0, x: picture.channels, y: picture.width * picture.channels, channel: 1 },
  );
}

/** Looks each pixel's first sample up in `palette`, which has `channels` bytes an entry. Other samples follow. */
export function expandPalette(indices: Picture, palette: Uint8Array, channels: number): Picture {
  const picture = blankPicture({ ...indices, channels: channels + indices.channels - 1, type: 'u8' });
  const { data } = picture;
  for (let from = 0, to = 0; to < data.length;) {
    const entry = indices.data[from++]! * channels;
    if (entry >= palette.length) damaged(`it uses colour ${entry / channels} of ${palette.length / channels}`);
    for (let c = 0; c < channels; c++) data[to++] = palette[entry + c]!;
    for (let c = 1; c < indices.channels; c++) data[to++] = indices.data[from++]!;
  }
  return picture;
}

export const turnsSideways = (orientation: number): boolean => orientation >= 5 && orientation <= 8;
/** Of the stored columns, and rows. */
const isMirrored = (orientation: number): boolean => [2, 3, 7, 8].includes(orientation);
const isFlipped = (orientation: number): boolean => [3, 4, 6, 7].includes(orientation);

/** Where a rectangle of the upright picture is stored. */
export function storedRect(rect: Rect, upright: Shape, orientation: number): Rect {
  const turn = ({ x = 0, y = 0, width, height }: Partial<Rect> & Pick<Rect, 'width' | 'height'>): Rect =>
    turnsSideways(orientation) ? { x: y, y: x, width: height, height: width } : { x, y, width, height };
  const [{ x, y, width, height }, whole] = [turn(rect), turn(upright)];
  return {
    x: isMirrored(orientation) ? whole.width - x - width : x,
    y: isFlipped(orientation) ? whole.height - y - height : y,
    width,
    height,
  };
}

export const uprightSpacing = (spacing: Spacing | undefined, orientation: number): Spacing | undefined =>
  spacing && turnsSideways(orientation) ? { ...spacing, x: spacing.y, y: spacing.x } : spacing;

/** Applies an EXIF or TIFF orientation. Like other readers, it leaves the picture alone for a value outside 2 to 8. */
export function orient<T extends Picture>(page: T, orientation: number): T {
  if (!(orientation >= 2 && orientation <= 8)) return page;
  const { width, height, channels } = page;
  const row = width * channels;
  const [mirrored, flipped] = [isMirrored(orientation), isFlipped(orientation)];
  const start = (mirrored ? row - channels : 0) + (flipped ? (height - 1) * row : 0);
  const across = mirrored ? -channels : channels;
  const down = flipped ? -row : row;
  if (orientation <= 4) return { ...page, ...gather(page, { start, x: across, y: down, channel: 1 }) };
  return { ...page, ...gather({ ...page, width: height, height: width }, { start, x: down, y: across, channel: 1 }) };
}
