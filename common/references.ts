/** Names for pixels that live in the host. Everything above the host passes these around instead of pixels. */
import * as z from 'zod';
import { SAMPLE_ARRAYS, type Shape, type Rescale, type SampleType } from './picture.js';

const count = z.int().nonnegative();
const size = z.int().positive();

export const rectSchema = z.strictObject({ x: count, y: count, width: size, height: size });

export const sampleTypeSchema = z.enum(Object.keys(SAMPLE_ARRAYS) as SampleType[]);

export const rawLayoutSchema = z.strictObject({
  width: size,
  height: size,
  channels: size,
  type: sampleTypeSchema,
  pitch: size.optional(),
  offset: count.optional(),
  bigEndian: z.boolean().optional(),
});

export const pictureRefSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('file'),
    path: z.string().min(1),
    page: count.optional(),
    raw: rawLayoutSchema.optional(),
  }),
  /** A picture without a file (pasted, frozen, pinned). The device manager keeps a copy, so it outlives a host. */
  z.strictObject({ kind: z.literal('held'), id: count }),
  /** A camera or video frame sent straight to the host, which keeps only the last few. */
  z.strictObject({ kind: z.literal('frame'), number: count }),
  /** A picture or table that a run made. The host keeps those of its last two successful runs. */
  z.strictObject({ kind: z.literal('output'), run: count, name: z.string() }),
]);

export type PictureRef = z.infer<typeof pictureRefSchema>;
export type HeldRef = Extract<PictureRef, { kind: 'held' }>;
export type OutputRef = Extract<PictureRef, { kind: 'output' }>;

/** Takes a result's values back to its input's units: `value * scale + offset`, as samples of `type`. */
export interface Scaling {
  scale: number;
  offset: number;
  type: SampleType;
}

export interface PictureInfo extends Shape {
  kind: 'picture';
  pages: number;
  scaling?: Scaling;
  rescale?: Rescale;
  minIsWhite?: boolean;
  /** Of a file: it changes whenever the file does. */
  stamp?: string;
}

export interface TableInfo {
  kind: 'table';
  rows: number;
  columns: string[];
}
