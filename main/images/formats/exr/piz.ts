/** PIZ numbers the 16-bit words that occur, takes a Haar wavelet of each channel, and Huffman-codes the result. */
import { storedBytes } from '../../samples.js';
import type { Block, Part } from './header.js';
import { decodeHuffman } from './huffman.js';

/** Each turns a mean and a difference back into two values. The second works modulo 2¹⁶. */
function unpairNarrow(words: Uint16Array, a: number, b: number): void {
  const difference = (words[b]! << 16) >> 16;
  words[b] = (words[a]! += (difference + 1) >> 1) - difference;
}

function unpairWide(words: Uint16Array, a: number, b: number): void {
  const difference = words[b]!;
  words[a] = (words[b] = words[a]! - (difference >> 1)) + difference - 0x8000;
}

function undoWavelet(words: Uint16Array, { columns, rows }: Block, step: number, unpair: typeof unpairWide): void {
  for (let half = (1 << Math.log2(Math.min(columns, rows))) >> 1; half >= 1; half >>= 1) {
    const [across, down] = [half * step, half * step * columns];
    for (let y = 0; y + half <= rows; y += 2 * half) {
      const isTall = y + 2 * half <= rows;
      for (let x = 0; x + half <= columns; x += 2 * half) {
        const isWide = x + 2 * half <= columns;
        const at = (y * columns + x) * step;
        if (isTall) unpair(words, at, at + down);
        if (isTall && isWide) {
          unpair(words, at + across, at + across + down);
          unpair(words, at + down, at + down + across);
        }
        if (isWide) unpair(words, at, at + across);
      }
    }
  }
}

export function decodePiz(block: Block, { channels }: Part, target: Buffer): void {
  const { bytes, columns, rows } = block;
  const [low, high] = [bytes.readUInt16LE(0), bytes.readUInt16LE(2)];
  const used = [0];
  for (let word = Math.max(1, 8 * low); word < 8 * (high + 1); word++) {
    if ((bytes.readUInt8(4 + (word >> 3) - low) >> (word & 7)) & 1) used.push(word);
  }
  const words = new Uint16Array(target.length / 2);
  decodeHuffman(bytes.subarray(8 + Math.max(0, high + 1 - low)), words);

  const pitch = target.length / rows;
  let start = 0;
  for (const { type } of channels) {
    const step = storedBytes(type) / 2;
    const length = columns * step;
    const plane = words.subarray(start * rows, (start + length) * rows);
    for (let part = 0; part < step; part++) {
      undoWavelet(plane.subarray(part), block, step, used.length <= 1 << 14 ? unpairNarrow : unpairWide);
    }
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < length; x++) {
        target.writeUInt16LE(used[plane[y * length + x]!] ?? 0, y * pitch + 2 * (start + x));
      }
    }
    start += length;
  }
}
