/** Shows a frame from the bytes that the page has, so that they need not come back from the host. */
import { yuvMatrixOf, type Frame, type YuvFormat } from './frame.js';
import { spread, type Reduction } from './viewport.js';

const byte = (value: number) => (value < 0 ? 0 : value > 255 ? 255 : value);
/** Fixed point, with as many bits as 8-bit samples leave in a 32-bit integer. */
const FRACTION = 20;

/** Fills `words` with the RGBA of the nearest pixels of an 8-bit frame. */
export function drawFrame(
  frame: Frame,
  format: YuvFormat,
  { rect, width, height }: Reduction,
  words: Uint32Array,
): void {
  const { data, planes } = frame;
  const { shiftX, shiftY, interleaved } = format;
  const [ys, us] = [planes[0]!, planes[1]!];
  const vs = interleaved ? { ...us, offset: us.offset + 1 } : planes[2]!;
  const matrix = yuvMatrixOf(frame, 8, 255);
  const [luma, redV, greenU, greenV, blueU] = [
    matrix.luma,
    matrix.redV,
    matrix.greenU,
    matrix.greenV,
    matrix.blueU,
  ].map((factor) => Math.round(factor * 2 ** FRACTION)) as [number, number, number, number, number];
  const base = 2 ** (FRACTION - 1) - matrix.black * luma;
  const columns = spread(rect.x, rect.width, width);
  const chromaColumns = columns.map((x) => (x >> shiftX) << (interleaved ? 1 : 0));

  function drawRow(yAt: number, uAt: number, vAt: number, to: number): void {
    for (let x = 0; x < columns.length; x++) {
      const y = (Math.imul(data[yAt + columns[x]!]!, luma) + base) | 0;
      const u = data[uAt + chromaColumns[x]!]! - 128;
      const v = data[vAt + chromaColumns[x]!]! - 128;
      const red = byte((y + Math.imul(v, redV)) >> FRACTION);
      const green = byte((y + Math.imul(u, greenU) + Math.imul(v, greenV)) >> FRACTION);
      const blue = byte((y + Math.imul(u, blueU)) >> FRACTION);
      words[to + x] = 0xff000000 | (blue << 16) | (green << 8) | red;
    }
  }
  spread(rect.y, rect.height, height).forEach((row, i) => {
    const chroma = row >> shiftY;
    drawRow(ys.offset + row * ys.stride, us.offset + chroma * us.stride, vs.offset + chroma * vs.stride, i * width);
  });
}
