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

const planar = (shiftX: number, shiftY: number, bits = 8): YuvFormat => ({ shiftX, shiftY, bits });

const YUV_FORMATS = {
  NV12: { ...planar(1, 1), interleaved: true },
  I420: planar(1, 1),
  I420A: planar(1, 1),
  I422: planar(1, 0),
  I444: planar(0, 0),
  I420P10: planar(1, 1, 10),
  I422P10: planar(1, 0, 10),
  I444P10: planar(0, 0, 10),
  I420P12: planar(1, 1, 12),
  I422P12: planar(1, 0, 12),
  I444P12: planar(0, 0, 12),
};

export const frameFormatSchema = z.enum([
  ...(Object.keys(YUV_FORMATS) as (keyof typeof YUV_FORMATS)[]),
  ...(['RGBA', 'RGBX', 'BGRA', 'BGRX'] as const),
]);

/** The shares of red and of blue in luma. */
const MATRICES = {
  bt601: { red: 0.299, blue: 0.114 },
  bt709: { red: 0.2126, blue: 0.0722 },
  bt2020: { red: 0.2627, blue: 0.0593 },
};

const count = z.int().nonnegative();
const side = z.int().min(1).max(16_384);

export const frameSchema = z.strictObject({
  number: count,
  width: side,
  height: side,
  format: frameFormatSchema,
  matrix: z.enum(['bt601', 'bt709', 'bt2020']),
  fullRange: z.boolean(),
  /** In bytes. */
  planes: z.array(z.strictObject({ offset: count, stride: count })).max(4),
  data: z.instanceof(Uint8Array),
});
export type Frame = z.infer<typeof frameSchema>;

export function yuvFormatOf({ format }: Frame): YuvFormat | undefined {
  const formats: Partial<Record<Frame['format'], YuvFormat>> = YUV_FORMATS;
  return formats[format];
}

/** Red is `(Y - black) * luma + (V - grey) * redV`, and so on. */
export type YuvMatrix = Record<'black' | 'grey' | 'luma' | 'redV' | 'greenU' | 'greenV' | 'blueU', number>;

/** From codes of so many bits to values up to `top`. */
export function yuvMatrixOf({ matrix, fullRange }: Frame, bits: number, top: number): YuvMatrix {
  const { red, blue } = MATRICES[matrix];
  const green = 1 - red - blue;
  const [codes, step] = [2 ** bits, 2 ** (bits - 8)];
  const chroma = (2 * top) / (fullRange ? codes - 1 : 224 * step);
  return {
    black: fullRange ? 0 : 16 * step,
    grey: codes / 2,
    luma: top / (fullRange ? codes - 1 : 219 * step),
    redV: (1 - red) * chroma,
    greenU: ((-blue * (1 - blue)) / green) * chroma,
    greenV: ((-red * (1 - red)) / green) * chroma,
    blueU: (1 - blue) * chroma,
  };
}
