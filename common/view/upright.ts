/** Turns a frame as its file says that it is to be shown. Its codes stay as they are. */
import { yuvFormatOf, type Frame } from './frame.js';

/** First turned clockwise by a multiple of 90 degrees, then mirrored left to right. */
export interface Orientation {
  rotation: number;
  flip: boolean;
}

type Cells = Uint8Array | Uint16Array | Uint32Array;
const CELLS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };

/** A plane's size in cells, and the bytes of a cell: a sample, a pair of them, or a packed pixel. */
type PlaneShape = [width: number, height: number, bytes: keyof typeof CELLS];

function planeShapes(frame: Frame): PlaneShape[] {
  const { width, height } = frame;
  const yuv = yuvFormatOf(frame);
  if (!yuv) return [[width, height, 4]];
  const bytes = yuv.bits > 8 ? 2 : 1;
  const [across, down] = [Math.ceil(width / 2 ** yuv.shiftX), Math.ceil(height / 2 ** yuv.shiftY)];
  const chroma: PlaneShape = [across, down, yuv.interleaved ? 2 : bytes];
  return [[width, height, bytes], chroma, ...(yuv.interleaved ? [] : [chroma])];
}

/** Fills rows of `width` cells, walking `from` by the steps `right` and `down`. */
function walk(from: Cells, start: number, right: number, down: number, to: Cells, width: number): void {
  for (let i = 0; i < to.length; start += down) {
    for (let x = 0, at = start; x < width; x++, at += right) to[i++] = from[at]!;
  }
}

/** The planes must start on whole cells. */
export function upright(frame: Frame, { rotation, flip }: Orientation): Frame {
  if (!rotation && !flip) return frame;
  const onSide = rotation % 180 !== 0;
  const data = new Uint8Array(frame.data.length);
  const planes = planeShapes(frame).map(([width, height, bytes], index) => {
    const { offset, stride } = frame.planes[index]!;
    const pitch = stride / bytes;
    const cells = ({ buffer, byteOffset }: Frame['data'], count: number) =>
      new CELLS[bytes](buffer, byteOffset + offset, count);
    const [across, rows] = onSide ? [height, width] : [width, height];
    const steps = [1, -pitch, -1, pitch];
    const [right, down] = [steps[rotation / 90]! * (flip ? -1 : 1), steps[(rotation / 90 + 3) % 4]!];
    const start = Math.max(-right * (across - 1), 0) + Math.max(-down * (rows - 1), 0);
    walk(cells(frame.data, (height - 1) * pitch + width), start, right, down, cells(data, width * height), across);
    return { offset, stride: across * bytes };
  });
  if (!onSide) return { ...frame, planes, data };
  const format = frame.format.replace('I422', 'I440');
  return { ...frame, width: frame.height, height: frame.width, format, planes, data };
}
