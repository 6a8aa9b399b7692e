/** Camera and video frames to RGB: `u8`, or `u16` from a video of more than 8 bits. */
import { fail } from '../../../common/findings/failure.js';
import type { Picture } from '../../../common/picture.js';
import { yuvFormatOf, type Frame, type YuvFormat } from '../../../common/view/frame.js';
import { yuvMatrixOf } from '../../../common/view/yuv-matrix.js';
import { pixelLoops } from '../../opencl/pixel-loops.js';
import { deferredPicture } from '../pixels/deferred.js';
import { asBytes } from '../pixels/samples.js';
import { borrow, giveBack } from '../pixels/spare.js';

/** A plane's place, which must hold `rows` of `bytes`. */
function planeOf(frame: Frame, index: number, rows: number, bytes: number): Frame['planes'][number] {
  const { data } = frame;
  const plane = frame.planes[index];
  if (plane && plane.offset + (rows - 1) * plane.stride + bytes <= data.length) return plane;
  return fail('view-refused', {
    message: `${data.length} bytes do not hold plane ${index} of a ${frame.width}×${frame.height} ${frame.format} frame.`,
    fix: 'Choose the camera or open the video again.',
  });
}

function fromYuv(frame: Frame, format: YuvFormat): Picture {
  const { width, height } = frame;
  const { shiftX, shiftY, bits, interleaved } = format;
  const size = bits > 8 ? 2 : 1;
  const chromaRows = Math.ceil(height / 2 ** shiftY);
  const chromaBytes = Math.ceil(width / 2 ** shiftX) * (interleaved ? 2 : 1) * size;
  const y = planeOf(frame, 0, height, width * size);
  const u = planeOf(frame, 1, chromaRows, chromaBytes);
  const v = interleaved ? { ...u, offset: u.offset + size } : planeOf(frame, 2, chromaRows, chromaBytes);
  const matrix = yuvMatrixOf(frame, bits, 256 ** size - 1);
  const convert = (to: Uint8Array, channels: 1 | 3) =>
    pixelLoops().fromYuv({ ...frame, ...format, y, u, v }, matrix, channels, to);
  if (size === 1) return deferredPicture(width, height, { source: frame.data, convert });
  const data = new Uint16Array(borrow(6 * width * height));
  convert(asBytes(data), 3);
  giveBack(frame.data);
  return { width, height, channels: 3, type: 'u16', data };
}

function fromPacked(frame: Frame): Picture {
  const { width, height } = frame;
  const { offset, stride } = planeOf(frame, 0, height, 4 * width);
  const origins = frame.format.startsWith('R') ? Int32Array.of(0, 1, 2) : Int32Array.of(2, 1, 0);
  const data = new Uint8Array(borrow(3 * width * height));
  for (let y = 0; y < height; y++) {
    const row = data.subarray(3 * width * y, 3 * width * (y + 1));
    pixelLoops().relay(frame.data.subarray(offset + y * stride), 4, origins, row);
  }
  giveBack(frame.data);
  return { width, height, channels: 3, type: 'u8', data };
}

/** It takes over the frame's bytes. */
export function frameToPicture(frame: Frame): Picture {
  const yuv = yuvFormatOf(frame);
  return yuv ? fromYuv(frame, yuv) : fromPacked(frame);
}
