/** A tile's bytes as RGBA. */
import type { TilePixels } from './protocol.js';

function lookUp(levels: Uint8Array | Uint16Array, palette: Uint32Array, words: Uint32Array): void {
  for (let i = 0; i < words.length; i++) words[i] = palette[levels[i]!]!;
}

function widen(rgb: Uint8Array, words: Uint32Array): void {
  for (let i = 0, at = 0; i < words.length; i++, at += 3) {
    words[i] = 0xff000000 | (rgb[at + 2]! << 16) | (rgb[at + 1]! << 8) | rgb[at]!;
  }
}

/** Fills `words`, which has one for each pixel, and gives its bytes. */
export function unpackTile(pixels: TilePixels, words: Uint32Array<ArrayBuffer>): Uint8ClampedArray<ArrayBuffer> {
  const bytes = new Uint8ClampedArray(words.buffer, words.byteOffset, words.byteLength);
  if (pixels.format === 'levels') lookUp(pixels.levels, pixels.palette, words);
  else widen(pixels.rgb, words);
  const { alpha } = pixels;
  if (alpha) for (let i = 0; i < alpha.length; i++) bytes[4 * i + 3] = alpha[i]!;
  return bytes;
}

/** The arrays that have an entry for each pixel. */
export function arraysOf(pixels: TilePixels): ArrayBufferView[] {
  return [pixels.format === 'levels' ? pixels.levels : pixels.rgb, ...(pixels.alpha ? [pixels.alpha] : [])];
}
