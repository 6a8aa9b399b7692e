/** The lossy part of DWA: squares of 8 × 8 cosine coefficients, of values on a perceptual scale. */
import { fromHalf, toHalf } from '../../../../common/half.js';
import { damaged } from '../../refusal.js';

const END_OF_SQUARE = 0xff00;

/** Where each coefficient belongs, in the order stored: to and fro along the diagonals. */
const ZIGZAG = Array.from({ length: 64 }, (_, i) => i).sort((a, b) => {
  const diagonal = (a >> 3) + (a & 7);
  return diagonal - (b >> 3) - (b & 7) || (diagonal % 2 ? a - b : b - a);
});

const BASIS = Float64Array.from({ length: 64 }, (_, i) =>
  i < 8 ? Math.SQRT1_2 / 2 : Math.cos(((2 * (i & 7) + 1) * (i >> 3) * Math.PI) / 16) / 2,
);

/** Transforms each row into a column, so that twice is the whole transform. */
function transformRows(from: Float32Array, to: Float32Array): void {
  for (let i = 0; i < 64; i++) {
    let sum = 0;
    for (let k = 0; k < 8; k++) sum += from[8 * (i & 7) + k]! * BASIS[8 * k + (i >> 3)]!;
    to[i] = sum;
  }
}

/** ITU-R BT.709. */
function toRgb([luma, blue, red]: Float32Array[]): void {
  for (let i = 0; i < 64; i++) {
    const [y, cb, cr] = [luma![i]!, blue![i]!, red![i]!];
    luma![i] = y + 1.5747 * cr;
    blue![i] = y - 0.1873 * cb - 0.4682 * cr;
    red![i] = y + 1.8556 * cb;
  }
}

let linearHalves: Uint16Array | undefined;

/** A gamma of 2.2 up to 1, and a logarithm beyond. */
export function toLinear(half: number): number {
  linearHalves ??= new Uint16Array(0x10000).map((_, bits) => {
    const value = fromHalf(bits);
    const size = Math.abs(value);
    return Number.isFinite(value)
      ? toHalf(Math.sign(value) * (size <= 1 ? size ** 2.2 : Math.exp(2.2 * (size - 1))))
      : 0;
  });
  return linearHalves[half]!;
}

export class Coefficients {
  private nextMean = 0;
  private nextDetail = 0;

  constructor(
    private readonly means: Uint16Array,
    private readonly details: Uint16Array,
  ) {}

  /** The halves of the next channel, or of the next red, green and blue. */
  decode(channels: number, columns: number, rows: number): Uint16Array[] {
    const planes = Array.from({ length: channels }, () => new Uint16Array(columns * rows));
    const squares = planes.map(() => new Float32Array(64));
    const scratch = new Float32Array(64);
    const count = Math.ceil(columns / 8) * Math.ceil(rows / 8);
    for (let top = 0; top < rows; top += 8) {
      for (let left = 0; left < columns; left += 8, this.nextMean++) {
        squares.forEach((square, channel) => {
          this.fill(square, this.nextMean + channel * count);
          transformRows(square, scratch);
          transformRows(scratch, square);
        });
        if (channels === 3) toRgb(squares);
        squares.forEach((square, channel) => {
          for (let i = 0; i < 64; i++) {
            const x = left + (i & 7);
            const y = top + (i >> 3);
            if (x < columns && y < rows) planes[channel]![y * columns + x] = toHalf(square[i]!);
          }
        });
      }
    }
    this.nextMean += (channels - 1) * count;
    return planes;
  }

  private fill(square: Float32Array, mean: number): void {
    square.fill(0)[0] = fromHalf(this.means[mean] ?? damaged('a block has too few coefficients'));
    for (let i = 1; i < 64;) {
      const word = this.details[this.nextDetail++] ?? damaged('a block has too few coefficients');
      if (word === END_OF_SQUARE) return;
      if (word > END_OF_SQUARE) i += word & 0xff;
      else square[ZIGZAG[i++]!] = fromHalf(word);
    }
  }
}
