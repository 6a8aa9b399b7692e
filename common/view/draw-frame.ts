/** Shows a frame from the bytes that the page has, so that they need not come back from the host. */
import type { Frame, YuvFormat } from './frame.js';
import { yuvMatrixOf } from './yuv-matrix.js';
import { spread, type Reduction } from './viewport.js';

/** Fixed point, with as many bits as 8-bit samples leave in a 32-bit integer. */
const FRACTION = 20;
const HALF = 1 << (FRACTION - 1);

/** Where a row's pixels lie in the luma plane and in the chroma planes, and the matrix in fixed point. */
interface Sampling {
  columns: Int32Array;
  chromaColumns: Int32Array;
  black: number;
  grey: number;
  weights: Int32Array;
}

/** Without a branch, which a noisy picture would keep the processor guessing at. */
const byte = (value: number) => ((value & ~(value >> 31)) | ((255 - value) >> 31)) & 255;

function drawRow(ys: Uint8Array, us: Uint8Array, vs: Uint8Array, sampling: Sampling, words: Uint32Array): void {
  const { columns, chromaColumns, black, grey, weights } = sampling;
  const [redY, redU, redV] = [weights[0]!, weights[1]!, weights[2]!];
  const [greenY, greenU, greenV] = [weights[3]!, weights[4]!, weights[5]!];
  const [blueY, blueU, blueV] = [weights[6]!, weights[7]!, weights[8]!];
  for (let x = 0; x < words.length; x++) {
    const at = chromaColumns[x]!;
    const y = ys[columns[x]!]! - black;
    const u = us[at]! - grey;
    const v = vs[at]! - grey;
    const red = byte((Math.imul(y, redY) + Math.imul(u, redU) + Math.imul(v, redV) + HALF) >> FRACTION);
    const green = byte((Math.imul(y, greenY) + Math.imul(u, greenU) + Math.imul(v, greenV) + HALF) >> FRACTION);
    const blue = byte((Math.imul(y, blueY) + Math.imul(u, blueU) + Math.imul(v, blueV) + HALF) >> FRACTION);
    words[x] = 0xff000000 | (blue << 16) | (green << 8) | red;
  }
}

/** Fills `words` with the RGBA of the nearest pixels of an 8-bit frame. */
export function drawFrame(
  frame: Frame,
  format: YuvFormat,
  { rect, width, height }: Reduction,
  words: Uint32Array,
): void {
  const { shiftX, shiftY, interleaved } = format;
  const { black, grey, weights } = yuvMatrixOf(frame, 8, 255);
  const columns = spread(rect.x, rect.width, width);
  const sampling = {
    columns,
    chromaColumns: columns.map((x) => (x >> shiftX) << (interleaved ? 1 : 0)),
    black,
    grey,
    weights: Int32Array.from(weights, (weight) => Math.round(weight * 2 ** FRACTION)),
  };
  const rowOf = (plane: number, y: number) =>
    frame.data.subarray(frame.planes[plane]!.offset + y * frame.planes[plane]!.stride);
  spread(rect.y, rect.height, height).forEach((y, i) => {
    const us = rowOf(1, y >> shiftY);
    const vs = interleaved ? us.subarray(1) : rowOf(2, y >> shiftY);
    drawRow(rowOf(0, y), us, vs, sampling, words.subarray(i * width, (i + 1) * width));
  });
}
