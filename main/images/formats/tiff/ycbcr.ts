/** YCbCr with colour at every pixel, which libvips would hand over unconverted. */
import type { Picture } from '../../../../common/picture.js';
import { unsupported } from '../../refusal.js';
import type { Directory } from './directory.js';

export function isSubsampled(directory: Directory): boolean {
  const [across = 2, down = 2] = directory.numbers('YCbCrSubSampling');
  return across * down > 1;
}

export function convertToRgb({ data, channels, type }: Picture, directory: Directory): void {
  if (type !== 'u8' || channels < 3) unsupported(`a YCbCr TIFF of ${channels} × ${type}`);
  const [red = 0.299, green = 0.587, blue = 0.114] = directory.numbers('YCbCrCoefficients');
  const [black = 0, white = 255, noCb = 128, fullCb = 255, noCr = 128, fullCr = 255] =
    directory.numbers('ReferenceBlackWhite');
  const rgb = new Uint8ClampedArray(data.buffer);
  for (let i = 0; i < data.length; i += channels) {
    const y = ((data[i]! - black) * 255) / (white - black);
    const b = y + ((data[i + 1]! - noCb) * 127 * (2 - 2 * blue)) / (fullCb - noCb);
    const r = y + ((data[i + 2]! - noCr) * 127 * (2 - 2 * red)) / (fullCr - noCr);
    rgb[i] = r;
    rgb[i + 1] = (y - red * r - blue * b) / green;
    rgb[i + 2] = b;
  }
}
