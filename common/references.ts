/** Names for pixels that live in the host. Everything above the host passes these around instead of pixels. */
import * as z from 'zod';
import type { FormatId } from './file-formats.js';
import { SAMPLE_TYPES, type Shape, type Rescale, type SampleType } from './picture.js';

const count = z.int().nonnegative();
const size = z.int().positive();

export const rectSchema = z.strictObject({ x: count, y: count, width: size, height: size });

export const sampleTypeSchema = z.enum(SAMPLE_TYPES);

export const rawLayoutSchema = z.strictObject({
  width: size,
  height: size,
  channels: size,
  type: sampleTypeSchema,
  pitch: size.optional(),
  offset: count.optional(),
  bigEndian: z.boolean().optional(),
});

const pick = z.union([count, z.strictObject({ first: count, count: size })]);

export const partSchema = z
  .strictObject({ channel: pick, slice: pick, time: pick, rect: rectSchema, level: count })
  .partial();

const part = partSchema.optional();

/** A letter for each axis as it is stored, the outermost first: `c` is for stains, and `s` for the samples of colour. */
export const axesSchema = z
  .string()
  .regex(/^(?!.*(.).*\1)[tzcyxs]+$/i, 'It must be letters from t, z, c, y, x and s, each at most once, such as zyx');

export const pictureRefSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('file'),
    path: z.string().min(1),
    /** One stored page as a plane, whatever the file's axes and series are. */
    page: count.optional(),
    raw: rawLayoutSchema.optional(),
    axes: axesSchema.optional(),
    series: count.optional(),
    part,
  }),
  /** A picture without a file (pasted, frozen, pinned). The device manager keeps a copy, so it outlives a host. */
  z.strictObject({ kind: z.literal('held'), id: count, part }),
  /** A camera or video frame sent straight to the host, which keeps only the last few. */
  z.strictObject({ kind: z.literal('frame'), number: count, part }),
  /** A picture or table that a run made. The host keeps those of its last two successful runs. */
  z.strictObject({ kind: z.literal('output'), run: count, name: z.string(), part }),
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

/** What was understood of a file. All but `series` is of the series that was asked for. */
export interface FileInfo {
  format: FormatId | 'raw';
  /** The whole of it, at the finest level. */
  shape: Shape;
  /** As they are stored, in the letters of a reference's `axes`. */
  axes: string;
  /** The file's separate pictures, such as stage positions. A name may be empty. */
  series: { name: string; width: number; height: number }[];
  /** The pyramid, the finest first. It has one level at least. */
  levels: Shape[];
  /** Reading any of such a block at the finest level costs as much as reading all of it. */
  tile?: { width: number; height: number; depth?: number };
  /** Where it is spread over several files, all of them. */
  files?: string[];
  /** What had to be assumed. Each is a `Finding`. */
  findings: { severity: 'note' | 'warning'; code: 'axes-assumed' | 'series-irregular'; message: string; fix: string }[];
}

export interface PictureInfo extends Shape {
  kind: 'picture';
  pages: number;
  scaling?: Scaling;
  rescale?: Rescale;
  minIsWhite?: boolean;
  /** Of a file: it changes whenever the file does. */
  stamp?: string;
  /** From `open`, for a file of which no page is named. */
  file?: FileInfo;
}

export interface TableInfo {
  kind: 'table';
  rows: number;
  columns: string[];
}
