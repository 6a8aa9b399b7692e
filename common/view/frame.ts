/** A camera or video frame, as WebCodecs lays it out. */
import * as z from 'zod';
import { MATRICES, type MatrixName } from './yuv-matrix.js';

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

const count = z.int().nonnegative();
const side = z.int().min(1).max(16_384);

export const frameSchema = z.strictObject({
  number: count,
  width: side,
  height: side,
  format: frameFormatSchema,
  matrix: z.enum(Object.keys(MATRICES) as MatrixName[]),
  fullRange: z.boolean(),
  /** In bytes. */
  planes: z.array(z.strictObject({ offset: count, stride: count })).max(4),
  data: z.instanceof(Uint8Array),
});
export type Frame = z.infer<typeof frameSchema>;

/** What a frame's codes mean. */
export type ColourCoding = Pick<Frame, 'matrix' | 'fullRange'>;

export const yuvFormatOf = ({ format }: Pick<Frame, 'format'>): YuvFormat | undefined => YUV_FORMATS.get(format);
