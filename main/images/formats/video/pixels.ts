/** What FFmpeg is asked to make of a video's pixels, and what is then left to do. */
import { yuvMatrixOf, type MatrixName } from '../../../../common/view/yuv-matrix.js';

export interface StatedPixels {
  pix_fmt: string;
  color_space?: string;
  color_range?: string;
}

const MATRICES: Record<string, MatrixName> = {
  bt709: 'bt709',
  bt2020nc: 'bt2020',
  bt2020c: 'bt2020',
  smpte240m: 'smpte240m',
  fcc: 'fcc',
  ycgco: 'ycgco',
};

/** Grey keeps its stored values. Colour of more than 8 bits fills 16. */
export function pixelsOf({ pix_fmt: format, color_space: space = '', color_range: range }: StatedPixels) {
  const bits = /^(rgb|bgr)(444|555|565)/.test(format) ? 8 : Number(/(\d+)[lb]e$/.exec(format)?.[1] ?? 8);
  const type = bits > 8 ? 'u16' : 'u8';
  if (/^gray(\d+[lb]e)?$/.test(format))
    return { type, channels: 1, pixelFormat: bits > 8 ? `gray${bits}le` : 'gray' } as const;
  if (bits === 8 || !format.startsWith('yuv'))
    return { type, channels: 3, pixelFormat: bits > 8 ? 'rgb48le' : 'rgb24' } as const;
  // FFmpeg's own converter makes white 65280 of 65535.
  const matrix = yuvMatrixOf({ matrix: MATRICES[space] ?? 'bt601', fullRange: range === 'pc' }, bits, 0xffff);
  return { type, channels: 3, pixelFormat: `yuv444p${bits}le`, matrix } as const;
}
