/** Unpacks a tile's bytes onto a canvas. */
import { freeNow } from '../../../common/view/free-now.js';
import type { Tile } from '../../../common/view/protocol.js';
import { arraysOf, unpackTile } from '../../../common/view/unpack.js';
import type { Size } from '../../../common/view/viewport.js';

export interface Unpacked extends Omit<Tile, 'pixels'> {
  image: ImageData;
  translucent: boolean;
}

const scratch = { words: new Uint32Array(0) };

/** Uses the tile up. The image is valid until the next call. */
export function unpack({ pixels, ...facts }: Tile, { width, height }: Size): Unpacked {
  if (scratch.words.length < width * height) scratch.words = new Uint32Array(width * height);
  const image = new ImageData(unpackTile(pixels, scratch.words.subarray(0, width * height)), width, height);
  arraysOf(pixels).forEach(freeNow);
  return { ...facts, image, translucent: pixels.alpha !== undefined };
}

/** A stream would otherwise leave a canvas for the collector with every frame. */
export function toCanvas(image: ImageData, spare?: OffscreenCanvas): OffscreenCanvas {
  const fits = spare?.width === image.width && spare.height === image.height;
  const canvas = fits ? spare : new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')!.putImageData(image, 0, 0);
  return canvas;
}
