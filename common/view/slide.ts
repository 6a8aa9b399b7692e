import { SAMPLE_ARRAYS } from '../picture.js';
import type { PictureInfo } from '../references.js';

/** In bytes of one plane. Without a pyramid, an overview costs reading all of it, so it is held for as long as it can be. */
const MOST_HELD = { pyramid: 1 << 26, flat: 1 << 30 };

/** A file whose planes are too large to be read, or run, whole for a look at them. */
export function isSlide({ file }: PictureInfo): boolean {
  if (!file) return false;
  const { width, height, channels, stains, type } = file.shape;
  const bytes = width * height * (stains ? 1 : channels) * SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;
  return bytes > MOST_HELD[file.levels.length > 1 ? 'pyramid' : 'flat'];
}
