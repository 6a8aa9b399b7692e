/** B44 stores one channel after another: halves in squares of 4 × 4, other types as they are. */
import { damaged, unsupported } from '../../refusal.js';
import { storedBytes, unpackFields } from '../../samples.js';
import type { Block, Part } from './header.js';

const FLAT_SHIFT = 13;
const fields = new Uint8Array(16);
const square = new Uint16Array(16);

/** A square is its first value, a shift, and 15 differences, unless it is flat. Gives its length in bytes. */
function unpackSquare(bytes: Buffer, at: number): number {
  square.fill(bytes.readUInt16BE(at));
  const shift = bytes.readUInt8(at + 2) >> 2;
  if (shift >= FLAT_SHIFT) return 3;
  unpackFields(bytes, at + 2, 6, fields);
  // They run down the first column, then across from each column to the next.
  for (let k = 1; k < 16; k++) {
    const i = (k % 4) * 4 + (k >> 2);
    square[i] = square[k < 4 ? i - 4 : i - 1]! + ((fields[k]! - 32) << shift);
  }
  return 14;
}

/** Halves are stored in a form that sorts like their values. */
const halfOf = (ordered: number): number => (ordered & 0x8000 ? ordered & 0x7fff : ~ordered & 0xffff);

export function decodeB44({ bytes, columns, rows }: Block, { channels }: Part, target: Buffer): void {
  const pitch = target.length / rows;
  let [from, start] = [0, 0];

  function pasteSquare(left: number, top: number): void {
    for (let i = 0; i < 16; i++) {
      const x = left + (i % 4);
      const y = top + (i >> 2);
      if (x < columns && y < rows) target.writeUInt16LE(halfOf(square[i]!), start + y * pitch + 2 * x);
    }
  }

  for (const { type, isLinear } of channels) {
    if (isLinear) unsupported("OpenEXR's B44 compression of perceptually linear channels");
    const length = columns * storedBytes(type);
    if (type === 'f16') {
      for (let top = 0; top < rows; top += 4) {
        for (let left = 0; left < columns; left += 4) {
          from += unpackSquare(bytes, from);
          pasteSquare(left, top);
        }
      }
    } else {
      for (let y = 0; y < rows; y++, from += length) bytes.copy(target, start + y * pitch, from, from + length);
    }
    start += length;
  }
  if (from !== bytes.length) damaged(`a block has ${bytes.length} bytes, not ${from}`);
}
