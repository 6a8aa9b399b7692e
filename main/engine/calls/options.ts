/** What a program passes to `run`, `check` and the others. Parsing it refuses what is unknown, and makes a copy. */
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { fail } from '../../../common/findings/failure.js';
import { picksSchema, type Picks } from '../../../common/picks.js';
import {
  SAMPLE_ARRAYS,
  type Picture,
  type RawLayout,
  type Rect,
  type Rescale,
  type Samples,
} from '../../../common/picture.js';
import {
  checkOptionsSchema,
  roundingSchema,
  passRequestSchema,
  runRequestSchema,
  type Rounding,
} from '../../../common/run/request.js';
import type { RunRequest } from '../../../common/run/request.js';
import { rawLayoutSchema } from '../../../common/references.js';
import { editDistance } from '../../../common/spelling.js';
import { isWellFormed } from '../../images/format.js';

/** Text in the binding language, or a number or list that stands for itself. */
export type BindingValue = string | number | bigint | boolean | ArrayLike<BindingValue>;

/** One to three sizes, as numbers or as text such as `width / 4, height`. */
export type Sizes = string | number | readonly (string | number)[];

export interface StepSettings {
  /** The kernel, where the source has several. */
  kernel?: string;
  /** Bindings by parameter or setting; `blur.sigma` is for one step or pass of several. */
  args?: Record<string, BindingValue>;
  global?: Sizes;
  local?: Sizes;
  offset?: Sizes;
  round?: Rounding;
  /** `10`, or `1000 while changed`. */
  repeat?: string | number;
  defines?: Record<string, string | number>;
  includeFolders?: string[];
  buildOptions?: string;
}

export type Step = StepSettings & {
  /** What later steps call it. */
  name?: string;
  /** `original` or an earlier step or output. By default the result of the step before. */
  input?: string;
} & ({ source: string } | { file: string } | { library: string });

/** OpenCL C text, the path of a .cl file or a project, the name of a library entry, or the steps of a pipeline. */
export type Target = string | Step | Step[];

/** `rescale` says what its values stand for, and measurements follow it. */
export type CalibratedPicture = Picture & { rescale?: Rescale };

/** A picture, or the path of one. */
export type Input = CalibratedPicture | string;

export interface CallOptions extends StepSettings, Picks, Pick<RunRequest, 'planes' | 'tile'> {
  /** `gpu`, `cpu`, an index or part of a name. By default the best GPU. */
  device?: string | number;
  /** Each launch's deadline. By default 10. */
  timeoutSeconds?: number;
  /** One stored page, from 0. By default the whole file is run. */
  page?: number;
  /** The layout of an input file that has no header. */
  raw?: RawLayout;
  /** Runs on this part of the input alone. */
  region?: Rect;
}

/** `probe` adds an output of that name, and a list of them `probe2` and so on too. `printAt` lets one pixel's work-item print. */
export interface RunCallOptions extends CallOptions, Pick<RunRequest, 'probe' | 'printAt'> {
  /** Outputs of earlier passes to fetch too. The result and the last pass's outputs always are. */
  keep?: string[];
  /** A reference to compare an output with, by default the result. */
  expect?: { picture: Input; output?: string; tolerance?: number; border?: number };
}

const NUMBER_NAMES: Record<string, string> = { Infinity: 'INFINITY', '-Infinity': '-INFINITY', NaN: 'NAN' };

/** Nothing for what is no binding. */
function textOf(value: unknown): string | undefined {
  if (typeof value === 'string' || typeof value === 'bigint') return String(value);
  if (typeof value === 'number' || typeof value === 'boolean') return NUMBER_NAMES[+value] ?? String(+value);
  if (typeof value !== 'object' || !value || !('length' in value)) return undefined;
  const items = Array.from(value as ArrayLike<unknown>, textOf);
  return items.includes(undefined) ? undefined : `[${items.join(', ')}]`;
}

const textsSchema = z.record(
  z.string(),
  z.unknown().transform(textOf).pipe(z.string('It must be text, a number or a list of them')),
);
const sizeSchema = z.union([z.string(), z.number()]);
const sizesSchema = z
  .union([sizeSchema, z.array(sizeSchema)], 'It must be text, a number or a list of them')
  .transform((sizes) => [sizes].flat().join(', '));

const settingsSchema = z
  .strictObject({
    kernel: z.string(),
    args: textsSchema,
    global: sizesSchema,
    local: sizesSchema,
    offset: sizesSchema,
    round: roundingSchema,
    repeat: sizesSchema,
    defines: textsSchema,
    includeFolders: z.array(z.string()),
    buildOptions: z.string(),
  })
  .partial();
export type Settings = z.output<typeof settingsSchema>;

const text = z.string().optional();
const { name, source } = passRequestSchema.shape;

export const stepsSchema = z
  .array(
    settingsSchema
      .extend({ name, input: text, source: source.optional(), file: text, library: text })
      .refine(
        ({ source, file, library }) => [source, file, library].filter((each) => each !== undefined).length === 1,
        'A step must have one of source, file and library',
      ),
  )
  .min(1);

const bytesOf = ({ buffer, byteOffset, byteLength }: Samples) => Buffer.from(buffer, byteOffset, byteLength);

const [positive, count, unit] = [z.number().positive(), z.int().positive(), z.string()];
const aboutSchema = z.object({
  depth: count.optional(),
  times: count.optional(),
  stains: z.array(z.string()).optional(),
  interval: positive.optional(),
  affine: z.array(z.number()).length(12).optional(),
  spacing: z.strictObject({ x: positive, y: positive, z: positive.optional(), unit }).optional(),
  rescale: z.strictObject({ slope: z.number(), intercept: z.number(), unit }).optional(),
});

/** The caller may fill its array again as soon as the call returns. An earlier copy serves while it is equal. */
export function copyOfPicture(picture: Picture, earlier?: Picture): CalibratedPicture {
  const { width, height, channels, type, data } = Object(picture) as Picture;
  const about = { width, height, channels, type, ...validated(aboutSchema, Object(picture), 'picture') };
  if (isWellFormed({ ...about, data }) && Math.min(width, height, channels) > 0) {
    const isAlike = earlier && isDeepStrictEqual(earlier, { ...about, data: earlier.data });
    if (isAlike && bytesOf(earlier.data).equals(bytesOf(data))) return earlier;
    return { ...about, data: new SAMPLE_ARRAYS[type](data) };
  }
  const sizes = [width, height, channels, ...[about.depth, about.times].filter(Boolean)];
  fail('usage', {
    message: `The picture's data is not ${sizes.map(String).join(' × ')} samples of ${type}.`,
    fix: 'Pass a path, or { width, height, channels, type, data } with data a typed array of that type and length.',
  });
}

export const copyOfInput = (input: Input, earlier?: Picture): Input =>
  typeof input === 'string' ? input : copyOfPicture(input, earlier);

export const fileOptionsSchema = z.strictObject({ page: z.int().nonnegative(), raw: rawLayoutSchema }).partial();

const { timeoutSeconds, region, planes, tile, probe, printAt } = runRequestSchema.shape;

export const callOptionsSchema = settingsSchema.extend({
  ...fileOptionsSchema.shape,
  ...picksSchema.shape,
  device: sizeSchema.transform(String).optional(),
  timeoutSeconds,
  region,
  planes,
  tile,
});

export const runOptionsSchema = callOptionsSchema.extend({
  probe,
  printAt,
  keep: z.array(z.string()).optional(),
  expect: checkOptionsSchema.shape.expect
    .unwrap()
    .extend({
      picture: z.custom<Input>(Boolean, 'It must be a picture or a path').transform((input) => copyOfInput(input)),
    })
    .optional(),
});

function unknownKeyText(key: string, known: string[]): string {
  const [word, ...others] = [key, ...known].map((each) => each.toLowerCase()) as [string, ...string[]];
  const edits = others.map((other) => (other.startsWith(word) ? 1 : editDistance(word.slice(0, 40), other)));
  const least = Math.min(...edits);
  const advice = least <= 2 ? `Did you mean ${known[edits.indexOf(least)]}?` : `There are ${known.join(', ')}.`;
  return `There is no option ${key}. ${advice}`;
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `It must be one of ${issue.values.join(', ')}`;
  if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = Object.keys(issue.inst.shape);
  return issue.keys.map((key) => unknownKeyText(key, known)).join(' ');
}

/** Of a union's alternatives, the one that got furthest tells. */
function sentencesOf(issue: z.core.$ZodIssue, above: PropertyKey[]): string[] {
  const path = [...above, ...issue.path];
  const inner = issue.code === 'invalid_union' ? issue.errors.flat().filter((each) => each.path.length) : [];
  if (inner.length) return inner.flatMap((each) => sentencesOf(each, path));
  return [`${path.length ? `${path.join('.')}: ` : ''}${issue.message.replace(/(?<![.?])$/, '.')}`];
}

export function validated<T>(schema: z.ZodType<T>, given: unknown, name?: string): T {
  const { success, data, error } = schema.safeParse(given, { error: wording });
  if (success) return data;
  const said = error.issues.flatMap((issue) => sentencesOf(issue, name ? [name] : []));
  return fail('usage', { message: said.join(' '), fix: 'Correct that option.' });
}
