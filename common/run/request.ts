/** What a front end asks of the engine. The schemas also guard messages from the window. */
import * as z from 'zod';
import { pictureRefSchema, rectSchema } from '../references.js';
import { MAX_SOURCE_LENGTH, ROUNDINGS, STEP_NAME } from './terms.js';

export const DEFAULT_TIMEOUT_SECONDS = 10;
export const MAX_TIMEOUT_SECONDS = 86_400;

export const roundingSchema = z.enum(ROUNDINGS);
export type Rounding = z.infer<typeof roundingSchema>;

/** Each size is one to three expressions with commas between them: `width / 4, height`. */
const launchRequestSchema = z.strictObject({
  global: z.string().optional(),
  local: z.string().optional(),
  offset: z.string().optional(),
  round: roundingSchema.optional(),
  /** How often to launch: `10`, or `1000 while changed`, which ends once that output stays zero. */
  repeat: z.string().optional(),
});
export type LaunchRequest = z.infer<typeof launchRequestSchema>;

export const tuningSchema = z.strictObject({
  defines: z.record(z.string(), z.string()),
  local: z.string().optional(),
  /** Local sizes by the names of `// @pass` lines. */
  locals: z.record(z.string(), z.string()).optional(),
  /** Added to the step's own. */
  buildOptions: z.string().optional(),
});

export const stepNameSchema = z.string().regex(STEP_NAME, 'letters, digits and _, not starting with a digit');

/** A step: a source with its bindings. It is one pass, or as many as the source has `// @pass` lines. */
export const passRequestSchema = z.strictObject({
  /** By default `pass1`, `pass2` and so on. */
  name: stepNameSchema.optional(),
  /** A step that is off hands on what it is fed. */
  enabled: z.boolean().optional(),
  /** What it is fed: `original`, or an earlier step or output. By default the picture that the step before gives. */
  input: z.string().optional(),
  source: z.string().max(MAX_SOURCE_LENGTH),
  /** Where the source lives: it names findings, and its folder is searched for includes. */
  file: z.string().optional(),
  /** By default the source's only kernel. */
  kernel: z.string().optional(),
  /**
   * Bindings by parameter or setting; `rows.src` is for one pass of several. They override the source's `// @arg` and
   * `// @let` lines.
   */
  bindings: z.record(z.string(), z.string()).optional(),
  defines: z.record(z.string(), z.string()).optional(),
  includeFolders: z.array(z.string()).optional(),
  /** Further compiler options, such as `-cl-fast-relaxed-math`. */
  buildOptions: z.string().optional(),
  launch: launchRequestSchema.optional(),
  /** Overrides `launch` for single passes of the source, by their names. */
  launches: z.record(z.string(), launchRequestSchema).optional(),
  /** By device name, what stands in for the source's defaults on that device. */
  tuned: z.record(z.string(), tuningSchema).optional(),
});
export type PassRequest = z.infer<typeof passRequestSchema>;

export const MAX_PROBE_LENGTH = 10_000;
export const MAX_PROBES = 8;

/** A variable or an expression, as it stands in a step's source, whose value is wanted for every work-item. */
export const probeSchema = z.strictObject({
  /** Its place in `passes`; by default the last. */
  step: z.int().nonnegative().optional(),
  line: z.int().positive(),
  /** Picks one of several on the line; by default the first. */
  column: z.int().positive().optional(),
  expression: z.string().max(MAX_PROBE_LENGTH),
  /** Where it is computed many times, as in a loop: which of them, from 1. By default the last. */
  visit: z.int().positive().optional(),
});
export type Probe = z.infer<typeof probeSchema>;

const [index, size] = [z.int().nonnegative(), z.int().positive()];

export const positionSchema = z.strictObject({ time: index, channel: index, slice: index }).partial();
export type Position = z.infer<typeof positionSchema>;

/** Without its halo. By default it has all slices. */
export const tileSchema = z.strictObject({ width: size, height: size, depth: size.optional() });

export const runRequestSchema = z.strictObject({
  passes: z.array(passRequestSchema).min(1),
  input: pictureRefSchema.optional(),
  /** Runs on this part of the input alone. */
  region: rectSchema.optional(),
  /** Every pass takes each slice of a volume as a picture of its own, whose depth is 1. */
  planes: z.boolean().optional(),
  /** Runs only the planes or volumes that hold this position, as a whole run would. An axis left out is all run. */
  at: positionSchema.optional(),
  /** By default only what is too large for one piece runs in tiles. */
  tile: tileSchema.optional(),
  /** `gpu`, `cpu`, an index or part of a name; by default the best GPU. */
  device: z.string().optional(),
  timeoutSeconds: z.number().positive().max(MAX_TIMEOUT_SECONDS).optional(),
  /** What relative paths in the request's own bindings and include folders start from. */
  folder: z.string().optional(),
  /** The project file that it was read from. */
  project: z.string().optional(),
  /**
   * For a source that is being edited: guess what is unbound (marked as a guess), take the first of several kernels,
   * and pass over bindings for parameters that are gone.
   */
  preview: z.boolean().optional(),
  /** A pass whose before and after will be looked at, and so are fetched from the device at once. */
  focus: z.string().optional(),
  probe: z.union([probeSchema, z.array(probeSchema).max(MAX_PROBES)]).optional(),
  /** Lets only the work-item of this pixel of the result print. */
  printAt: z
    .strictObject({ x: z.int().nonnegative(), y: z.int().nonnegative(), z: z.int().nonnegative().optional() })
    .optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

export const checkOptionsSchema = z.strictObject({
  /** A reference to compare the result with. */
  expect: z
    .strictObject({
      picture: pictureRefSchema,
      output: z.string().optional(),
      tolerance: z.number().nonnegative().optional(),
      /** Pixels to ignore along each edge. */
      border: z.int().nonnegative().optional(),
    })
    .optional(),
});
export type CheckOptions = z.infer<typeof checkOptionsSchema>;
