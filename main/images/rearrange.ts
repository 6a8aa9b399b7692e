/** Moves samples about without changing them. */
import type { Picture } from '../../common/picture.js';
import { blankPicture, type Page } from './format.js';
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

/** Applies an EXIF or TIFF orientation. Like other readers, it leaves the picture alone for a value outside 2 to 8. */
export function orient(page: Page, orientation: number): Page {
  if (!(orientation >= 2 && orientation <= 8)) return page;
  const { width, height, channels, spacing } = page;
  const row = width * channels;
  const mirrored = [2, 3, 7, 8].includes(orientation);
  const flipped = [3, 4, 6, 7].includes(orientation);
  const start = (mirrored ? row - channels : 0) + (flipped ? (height - 1) * row : 0);
  const across = mirrored ? -channels : channels;
  const down = flipped ? -row : row;
  if (orientation <= 4) return { ...page, ...gather(page, { start, x: across, y: down, channel: 1 }) };
  return {
    ...page,
    ...gather({ ...page, width: height, height: width }, { start, x: down, y: across, channel: 1 }),
    ...(spacing && { spacing: { ...spacing, x: spacing.y, y: spacing.x } }),
  };
}
