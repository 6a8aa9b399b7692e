/** The addon's loops over pixels. They trust their arguments: whatever they read or write must lie in its array. */
import type { Picture } from '../../common/picture.js';
import type { Frame, YuvFormat } from '../../common/view/frame.js';
import type { YuvMatrix } from '../../common/view/yuv-matrix.js';
import { addon } from './addon.js';

type Planes = Record<'y' | 'u' | 'v', Frame['planes'][number]>;

export interface PixelLoops {
  /** To RGB, or to the grey of 8-bit RGB. Samples of more than 8 bits become 16-bit ones. */
  fromYuv(
    frame: Pick<Frame, 'width' | 'height' | 'data'> & YuvFormat & Planes,
    matrix: YuvMatrix,
    channels: 1 | 3,
    to: Uint8Array,
  ): void;
  /** ITU-R BT.601, from 3 or 4 channels. */
  luma(from: Uint8Array, channels: number, to: Uint8Array): void;
  /** Each of 1 to 4 lanes takes the channel that `origins` names or, where that is negative, the constant `~origin`. */
  relay(from: Uint8Array, channels: number, origins: Int32Array, to: Uint8Array): void;
  /**
   * From a `u8` picture of 1 to 4 channels, the one or three colours of chosen pixels, through a table of 256.
   * With `alpha`, it takes their last channel too, and tells whether any of that is below 255.
   */
  pick(
    picture: Picture,
    columns: Int32Array,
    rows: Int32Array,
    table: Uint8Array,
    colours: Uint8Array,
    alpha?: Uint8Array,
  ): boolean;
}

export const pixelLoops = (): PixelLoops => addon() as unknown as PixelLoops;
