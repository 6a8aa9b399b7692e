/** What the window asks of the host about pixels, and what comes back. */
import * as z from 'zod';
import type { Column } from '../picture.js';
import { pictureRefSchema, rectSchema, sampleTypeSchema } from '../references.js';
import { COLOUR_MAP_NAMES, TINT_NAMES } from './colour-maps.js';
import { frameSchema } from './frame.js';

export const MAX_TILE_SIDE = 8192;
export const MAX_VALUE_PIXELS = 1 << 16;
export const MAX_ROWS = 4096;
export const MAX_PLOTTED_ROWS = 200_000;

const count = z.int().nonnegative();
const pixelSchema = z.strictObject({ x: count, y: count });

/** How a volume becomes a plane: its brightest along z, a row of each slice (z downwards), or a column (z across). */
const sectionSchema = z.union([z.literal('max'), z.strictObject({ cut: z.enum(['xz', 'yz']), at: count })]);
export type Section = z.infer<typeof sectionSchema>;

/** Without a section, the reference names one plane. Several stains count as its channels. */
const planeSchema = z.strictObject({ ref: pictureRefSchema, section: sectionSchema.optional() });
export type Plane = z.infer<typeof planeSchema>;

/** A plane with the way back to its input's units. */
const sourceSchema = planeSchema.extend({
  scaling: z.strictObject({ scale: z.number(), offset: z.number(), type: sampleTypeSchema }).optional(),
});
export type Source = z.infer<typeof sourceSchema>;

const rangeSchema = z.strictObject({ low: z.number(), high: z.number() });
export type DisplayRange = z.infer<typeof rangeSchema>;

const channelSchema = z.union([z.enum(['all', 'luma']), count]);
export type ChannelChoice = z.infer<typeof channelSchema>;

const lookSchema = z.strictObject({
  /** `extent` is least to greatest value; `robust` leaves out the outer half percent at each end. */
  range: z.union([z.enum(['auto', 'extent', 'robust']), rangeSchema]),
  colourMap: z.enum(COLOUR_MAP_NAMES),
  /** The colour that takes the place of white in the grey map. */
  tint: z.enum(TINT_NAMES).optional(),
});
export type Look = z.infer<typeof lookSchema>;

const pictureLayerSchema = z.strictObject({
  kind: z.literal('picture'),
  source: sourceSchema,
  /** All the planes that share its automatic range. */
  stack: pictureRefSchema.optional(),
  /** The input that a result with a scaling is shown like. */
  like: pictureRefSchema.optional(),
  channel: channelSchema,
  look: lookSchema,
});
export type PictureLayer = z.infer<typeof pictureLayerSchema>;

const layerSchema = z.discriminatedUnion('kind', [
  pictureLayerSchema,
  /** The sum of the stains' colours. */
  z.strictObject({ kind: z.literal('composite'), stains: z.array(pictureLayerSchema) }),
  z.strictObject({
    kind: z.literal('difference'),
    source: sourceSchema,
    minus: sourceSchema,
    /** Where the source's top left pixel lies in `minus`. */
    at: pixelSchema,
    channel: channelSchema,
    look: lookSchema,
  }),
  /** These are clear where the picture is zero, or is none of `only`. */
  z.strictObject({
    kind: z.enum(['mask', 'warm-mask', 'labels', 'outlines', 'finding']),
    source: sourceSchema,
    only: z.array(z.number()).optional(),
  }),
]);
export type Layer = z.infer<typeof layerSchema>;

const tileSide = z.int().min(1).max(MAX_TILE_SIDE);

const tileRequestSchema = z
  .strictObject({
    layer: layerSchema,
    rect: rectSchema,
    width: tileSide,
    height: tileSide,
    /** A draft comes at once, from a sample of the pixels. */
    quality: z.enum(['draft', 'fine']),
    /** Also the values that the pixels show, if they are few and the tile is not reduced. */
    values: z.boolean().optional(),
  })
  .refine(({ rect, width, height }) => width <= rect.width && height <= rect.height, 'A tile is never enlarged');
export type TileRequest = z.infer<typeof tileRequestSchema>;

export type TilePixels =
  /** `palette` holds an RGBA word for each level. Levels take 16 bits only where a value is not finite. */
  | { format: 'levels'; levels: Uint8Array | Uint16Array; palette: Uint32Array; alpha?: Uint8ClampedArray }
  | { format: 'rgb'; rgb: Uint8Array; alpha?: Uint8ClampedArray };

/** What a legend says about a tile. */
export interface TileFacts {
  range?: DisplayRange;
  /** Of a composite's stains. */
  ranges?: DisplayRange[];
  nonFinite?: boolean;
  zeroAlpha?: boolean;
  /** A difference that is zero at every pixel. */
  blank?: boolean;
}

export interface Tile extends TileFacts {
  pixels: TilePixels;
  /** Interleaved, row by row. */
  values?: Float64Array;
  /** Asking for it in fine quality would give the same. */
  final: boolean;
}

export interface ChannelStatistics {
  /** Of the finite values, which alone enter the other figures. */
  count: number;
  nan: number;
  infinite: number;
  min: number;
  max: number;
  mean: number;
  /** Of the population: the sum of squares is divided by `count`. */
  deviation: number;
  histogram: Float64Array;
}

export interface Statistics {
  /** Bin `i` of each histogram starts at `start + i * width`. */
  bins: { start: number; width: number; count: number };
  channels: ChannelStatistics[];
}

export interface Profile {
  x: Int32Array;
  y: Int32Array;
  channels: Float64Array[];
}

export interface PlotPoints {
  rows: Float64Array;
  columns: Float64Array[];
}

const ref = pictureRefSchema;

export const viewRequestSchemas = {
  tile: tileRequestSchema,
  values: planeSchema.extend({ rect: rectSchema.refine((rect) => rect.width * rect.height <= MAX_VALUE_PIXELS) }),
  statistics: planeSchema.extend({ rect: rectSchema.optional() }),
  profile: planeSchema.extend({ from: pixelSchema, to: pixelSchema }),
  course: planeSchema.extend({ rect: rectSchema.optional() }),
  columns: z.strictObject({ ref, names: z.array(z.string()) }),
  rows: z.strictObject({ ref, start: count, count: count.max(MAX_ROWS) }),
  row: z.strictObject({ ref, where: z.record(z.string(), z.number()) }),
  plot: z.strictObject({ ref, start: count, count, buckets: tileSide }),
  frame: frameSchema,
};

export type ViewMethod = keyof typeof viewRequestSchemas;
export type ViewRequest<M extends ViewMethod> = z.infer<(typeof viewRequestSchemas)[M]>;

export interface ViewReplies {
  tile: Tile;
  /** Interleaved, row by row. */
  values: Float64Array;
  statistics: Statistics;
  profile: Profile;
  /** For each channel, its mean at every point in time. */
  course: Float64Array[];
  /** Those of the named columns that it has, whole. */
  columns: Column[];
  rows: Column[];
  /** The one row that has these values, unless there are none or several. */
  row: number | undefined;
  plot: PlotPoints;
  frame: undefined;
}
