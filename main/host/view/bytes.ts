/** The short cut for 8-bit pictures, which every camera frame takes: from samples to tile through one table. */
import type { Picture } from '../../../common/picture.js';
import { LEVELS } from '../../../common/view/colour-maps.js';
import type { TilePixels } from '../../../common/view/protocol.js';
import { spread, type Reduction } from '../../../common/view/viewport.js';
import { pixelLoops } from '../../opencl/pixel-loops.js';
import { borrow, giveBack } from '../pixels/spare.js';
import { gainOf, levelOf, paletteOf, type Tones } from './tones.js';

/** All channels of a `u8` picture of at most four, by nearest pixel. The rectangle must lie inside it. */
export function toneBytes(picture: Picture, { rect, width, height }: Reduction, tones: Tones): TilePixels {
  const table = new Uint8Array(LEVELS).map((_, value) => levelOf(value, tones.range.low, gainOf(tones.range)));
  const isGrey = picture.channels < 3;
  const toned = new Uint8Array(borrow(width * height * (isGrey ? 1 : 3)));
  const alphas = tones.opaque ? new Uint8Array(borrow(width * height)) : undefined;
  const [columns, rows] = [spread(rect.x, rect.width, width), spread(rect.y, rect.height, height)];
  const isClear = pixelLoops().pick(picture, columns, rows, table, toned, alphas);
  if (alphas && !isClear) giveBack(alphas);
  const alpha = alphas && isClear ? new Uint8ClampedArray(alphas.buffer) : undefined;
  return isGrey
    ? { format: 'levels', levels: toned, palette: paletteOf(tones), alpha }
    : { format: 'rgb', rgb: toned, alpha };
}
