/** The Huffman code of 16-bit words that PIZ and DWA share. */
import { damaged } from '../../refusal.js';

const WORDS = 0x10000;
const LONGEST_CODE = 58;
const LONG_GAP = 63;

class Bits {
  constructor(
    private readonly bytes: Buffer,
    public position: number,
  ) {}

  one(): number {
    const byte = this.bytes[this.position >>> 3] ?? damaged('a block ends within its codes');
    return (byte >> (7 - (this.position++ & 7))) & 1;
  }

  take(count: number): number {
    let value = 0;
    while (count--) value = 2 * value + this.one();
    return value;
  }
}

/** The symbols of each code length. A length past the longest stands for a gap of unused symbols. */
function readSymbols(bits: Bits, first: number, last: number): number[][] {
  const byLength = Array.from({ length: LONGEST_CODE + 1 }, (): number[] => []);
  for (let symbol = first; symbol <= last;) {
    const length = bits.take(6);
    if (length <= LONGEST_CODE) byLength[length]!.push(symbol++);
    else symbol += length === LONG_GAP ? bits.take(8) + 6 : length - LONGEST_CODE + 1;
  }
  return byLength;
}

export function decodeHuffman(bytes: Buffer, words: Uint16Array): void {
  // The last symbol repeats the word before it.
  const [first, repeat] = [bytes.readUInt32LE(0), bytes.readUInt32LE(4)];
  if (repeat > WORDS) damaged(`a block has ${repeat} codes`);
  const bits = new Bits(bytes, 8 * 20);
  const symbols = readSymbols(bits, first, repeat);
  // Within one length, the beginnings of longer codes come first.
  const firstCodes = new Int32Array(LONGEST_CODE + 1);
  for (let length = LONGEST_CODE; length > 1; length--) {
    firstCodes[length - 1] = (firstCodes[length]! + symbols[length]!.length) >> 1;
  }
  bits.position = 8 * Math.ceil(bits.position / 8);
  const end = bits.position + bytes.readUInt32LE(12);
  let to = 0;
  while (to < words.length) {
    let code = bits.one();
    let length = 1;
    for (; code < firstCodes[length]!; length++) code = 2 * code + bits.one();
    const symbol = symbols[length]![code - firstCodes[length]!] ?? damaged('a block uses a code that it does not list');
    if (symbol === repeat) words.fill(words[to - 1] ?? 0, to, (to += bits.take(8)));
    else words[to++] = symbol;
  }
  if (to > words.length || bits.position !== end) damaged("a block's codes do not fit its size");
}
