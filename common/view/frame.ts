/** A camera or video frame, as WebCodecs lays it out. */
import * as z from 'zod';

export interface YuvFormat {
  /** Chroma is halved this many times across, and down. */
  shiftX: number;
  shiftY: number;
  bits: number;
  /** U and V take turns in one plane. */
  interleaved?: boolean;
}

const PLANAR = { I420: [1, 1], I422: [1, 0], I440: [0, 1], I444: [0, 0] } as const;
const DEPTHS = { '': 8, P10: 10, P12: 12 };

/** By WebCodecs' names. It has no I440, which is I422 turned on its side. */
const YUV_FORMATS = new Map<string, YuvFormat>([
  ['NV12', { shiftX: 1, shiftY: 1, bits: 8, interleaved: true }],
  ...Object.entries(PLANAR).flatMap(([name, [shiftX, shiftY]]) =>
    Object.entries(DEPTHS).map(([depth, bits]) => [name + depth, { shiftX, shiftY, bits }] as const),
  ),
]);

export const frameFormatSchema = z.enum([...YUV_FORMATS.keys(), 'RGBA', 'RGBX', 'BGRA', 'BGRX']);

/** From the shares of red and of blue in luma. */
function lumaAndChroma(red: number, blue: number): number[] {
  const [redV, blueU, green] = [2 - 2 * red, 2 - 2 * blue, 1 - red - blue];
  return [1, 0, redV, 1, (-blue * blueU) / green, (-red * redV) / green, 1, blueU, 0];
}

/** The weights of Y, U and V in red, then in green, then in blue, as ITU-T H.273 has them. */
const MATRICES = {
  bt601: lumaAndChroma(0.299, 0.114),
  bt709: lumaAndChroma(0.2126, 0.0722),
  bt2020: lumaAndChroma(0.2627, 0.0593),
  smpte240m: lumaAndChroma(0.212, 0.087),
  fcc: lumaAndChroma(0.3, 0.11),
  ycgco: [1, -1, 1, 1, 1, 0, 1, -1, -1],
  gbr: [0, 0, 1, 1, 0, 0, 0, 1, 0],
};

const count = z.int().nonnegative();
const side = z.int().min(1).max(16_384);

export const frameSchema = z.strictObject({
  number: count,
  width: side,
  height: side,
  format: frameFormatSchema,
  matrix: z.enum(Object.keys(MATRICES) as (keyof typeof MATRICES)[]),
  fullRange: z.boolean(),
  /** In bytes. */
  planes: z.array(z.strictObject({ offset: count, stride: count })).max(4),
  data: z.instanceof(Uint8Array),
});
export type Frame = z.infer<typeof frameSchema>;

/** What a frame's codes mean. */
export type ColourCoding = Pick<Frame, 'matrix' | 'fullRange'>;

export const yuvFormatOf = ({ format }: Pick<Frame, 'format'>): YuvFormat | undefined => YUV_FORMATS.get(format);

/** Red is the sum of `Y - black`, `U - grey` and `V - grey` by the first three weights, and so on. */
export interface YuvMatrix {
  black: number;
  grey: number;
  weights: number[];
}

/** From codes of so many bits to values up to `top`. */
export function yuvMatrixOf({ matrix, fullRange }: ColourCoding, bits: number, top: number): YuvMatrix {
  const [codes, step] = [2 ** bits, 2 ** (bits - 8)];
  const black = fullRange ? 0 : 16 * step;
  // These two are formed from R, G and B after those have become codes, so all their planes have luma's steps.
  const chromaSteps = matrix === 'gbr' || matrix === 'ycgco' ? 219 : 224;
  const span = (plane: number) => (fullRange ? codes - 1 : (plane ? chromaSteps : 219) * step);
  const weights = MATRICES[matrix].map((weight, i) => (weight * top) / span(i % 3));
  return { black, grey: matrix === 'gbr' ? black : codes / 2, weights };
}
