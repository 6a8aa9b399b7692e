/** Undoes the differencing that makes TIFF rows compress better, and leaves little-endian samples. */
import { unsupported } from '../../refusal.js';
import { storedBytes, swapBytes, viewAs } from '../../samples.js';
import type { Layout } from './layout.js';

const Predictor = { none: 1, horizontal: 2, floatingPoint: 3 };

/** Floats are summed as the integers with the same bits. */
function accumulate(bytes: Uint8Array, size: number, rowLength: number, step: number): void {
  const values = viewAs(`u${size * 8}` as 'u8' | 'u16' | 'u32' | 'u64', bytes);
  for (let row = 0; row < values.length; row += rowLength) {
    const end = row + rowLength;
    if (values instanceof BigUint64Array) for (let i = row + step; i < end; i++) values[i]! += values[i - step]!;
    else for (let i = row + step; i < end; i++) (values as Uint32Array)[i]! += (values as Uint32Array)[i - step]!;
  }
}

/** Each row holds the high bytes of all its samples, then the next bytes, and so on. */
function joinBytePlanes(bytes: Uint8Array, size: number, rowLength: number): void {
  const planes = new Uint8Array(rowLength * size);
  for (let row = 0; row < bytes.length; row += planes.length) {
    planes.set(bytes.subarray(row, row + planes.length));
    for (let plane = 0; plane < size; plane++) {
      for (let i = 0; i < rowLength; i++) bytes[row + (i + 1) * size - 1 - plane] = planes[plane * rowLength + i]!;
    }
  }
}

export function undoPrediction(
  bytes: Buffer,
  { stored, bits, bigEndian, predictor, shape, planes, blockWidth }: Layout,
): void {
  const size = storedBytes(stored);
  const step = shape.channels / planes;
  const rowLength = blockWidth * step;
  const isWhole = bits === size * 8;
  if (predictor === Predictor.floatingPoint && isWhole) {
    accumulate(bytes, 1, rowLength * size, step);
    joinBytePlanes(bytes, size, rowLength);
    return;
  }
  if (bigEndian && isWhole) swapBytes(bytes, size);
  if (predictor === Predictor.horizontal && isWhole) accumulate(bytes, size, rowLength, step);
  else if (predictor > Predictor.none) unsupported(`TIFF predictor ${predictor} with ${bits}-bit samples`);
}
