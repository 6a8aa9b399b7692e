/** Decompresses one block of an OpenEXR file. The result is rows, each holding one channel after another. */
import { inflateInto } from '../../compression.js';
import { damaged } from '../../refusal.js';
import { storedBytes } from '../../samples.js';
import { decodeB44 } from './b44.js';
import { decodeRuns, undoByteDifferences } from './bytes.js';
import { decodeDwa } from './dwa.js';
import type { Block, Part } from './header.js';
import { decodePiz } from './piz.js';

export const ROWS_PER_BLOCK: Record<Part['compression'], number> = {
  none: 1,
  RLE: 1,
  ZIPS: 1,
  ZIP: 16,
  PIZ: 32,
  PXR24: 16,
  B44: 32,
  B44A: 32,
  DWAA: 32,
  DWAB: 256,
};

/** PXR24 holds each row of a channel as planes of bytes of differences, high first. Floats lose their low byte. */
function decodePxr24({ bytes, columns, rows }: Block, { channels }: Part, target: Buffer): void {
  const planeCount = { u32: 4, f16: 2, f32: 3 };
  const planes = new Uint8Array(rows * columns * channels.reduce((sum, { type }) => sum + planeCount[type], 0));
  inflateInto(bytes, planes);
  for (let from = 0, to = 0; to < target.length;) {
    for (const { type } of channels) {
      const size = storedBytes(type);
      for (let x = 0, value = 0; x < columns; x++) {
        for (let p = 0; p < planeCount[type]; p++) value += planes[from + p * columns + x]! << (8 * (size - 1 - p));
        value |= 0;
        for (let i = 0; i < size; i++) target[to++] = value >> (8 * i);
      }
      from += planeCount[type] * columns;
    }
  }
}

export function decompressBlock(block: Block, part: Part): Buffer {
  const { bytes, columns, rows } = block;
  const { compression, channels } = part;
  const length = columns * rows * channels.reduce((sum, { type }) => sum + storedBytes(type), 0);
  // A block that would not shrink is stored as it is.
  if (bytes.length === length) return bytes;
  const target = Buffer.alloc(length);
  if (compression === 'none' || bytes.length > length) damaged(`a block has ${bytes.length} bytes, not ${length}`);
  else if (compression === 'RLE') undoByteDifferences(bytes, target, decodeRuns);
  else if (compression === 'ZIP' || compression === 'ZIPS') undoByteDifferences(bytes, target, inflateInto);
  else if (compression === 'PXR24') decodePxr24(block, part, target);
  else if (compression === 'B44' || compression === 'B44A') decodeB44(block, part, target);
  else if (compression === 'PIZ') decodePiz(block, part, target);
  else decodeDwa(block, part, target);
  return target;
}
