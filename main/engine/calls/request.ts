/** What a program passes to `run`, `check` and the others, and the request that it comes to. */
import type { ZodType } from 'zod';
import { fail } from '../../../common/findings/failure.js';
import type { Picture, RawLayout, Rect } from '../../../common/picture.js';
import type { StepOverrides } from '../../../common/project/overrides.js';
import { runRequestSchema, type PassRequest, type Rounding, type RunRequest } from '../../../common/run/request.js';
import { isWellFormed } from '../../images/format.js';
import { fileSource, librarySource, targetRequest } from '../target.js';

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

/** A picture, or the path of one. */
export type Input = Picture | string;

export interface CallOptions extends StepSettings {
  /** `gpu`, `cpu`, an index or part of a name. By default the best GPU. */
  device?: string | number;
  /** Each launch's deadline. By default 10. */
  timeoutSeconds?: number;
  /** The page of a stack, from 0. */
  page?: number;
  /** The layout of an input file that has no header. */
  raw?: RawLayout;
  /** Runs on this part of the input alone. */
  region?: Rect;
}

/** Looks inside a kernel: `probe` adds an output of that name, and `printAt` lets one pixel's work-item print. */
export type Inspecting = Pick<RunRequest, 'probe' | 'printAt'>;

function textOf(value: BindingValue): string {
  if (typeof value === 'boolean') return value ? '1' : '0';
  return typeof value === 'object' ? `[${Array.from(value, textOf).join(', ')}]` : String(value);
}

const textsOf = (values: Record<string, BindingValue> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, textOf(value)]));

const sizesOf = (sizes: Sizes | undefined) => (sizes === undefined ? undefined : [sizes].flat().join(', '));

function settingsOf(settings: StepSettings): StepOverrides {
  const { kernel, args, defines, includeFolders, buildOptions, global, local, offset, round, repeat } = settings;
  return {
    kernel,
    includeFolders,
    buildOptions,
    bindings: textsOf(args),
    defines: textsOf(defines),
    launch: { global: sizesOf(global), local: sizesOf(local), offset: sizesOf(offset), round, repeat: sizesOf(repeat) },
  };
}

async function sourceOf(step: Step): Promise<Pick<PassRequest, 'source' | 'file'>> {
  if ('source' in step) return { source: step.source };
  return 'file' in step ? fileSource(step.file) : librarySource(step.library);
}

async function stepsOf(target: Target): Promise<string | PassRequest[]> {
  if (typeof target === 'string') return /[{\n]/.test(target) ? [{ source: target }] : target;
  const requestOfStep = async (step: Step) => ({
    name: step.name,
    input: step.input,
    ...settingsOf(step),
    ...(await sourceOf(step)),
  });
  return Promise.all([target].flat().map(requestOfStep));
}

export function checkPicture(picture: Picture): void {
  const { width, height, channels, type } = picture;
  if (isWellFormed(picture) && Math.min(width, height, channels) > 0) return;
  fail('usage', {
    message: `The picture's data is not ${width} × ${height} × ${channels} samples of ${type}.`,
    fix: 'Pass a path, or { width, height, channels, type, data } with data a typed array of that type and length.',
  });
}

export function validated<T>(schema: ZodType<T>, options: unknown): T {
  const { success, data, error } = schema.safeParse(options, {
    error: (issue) => (issue.code === 'invalid_value' ? `It must be one of ${issue.values.join(', ')}` : undefined),
  });
  if (success) return data;
  const said = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`);
  return fail('usage', { message: said.join(' '), fix: 'Correct that option.' });
}

/** An input that has no file is left for the caller to add. */
export async function requestOf(
  target: Target,
  path: string | undefined,
  options: CallOptions & Inspecting,
): Promise<RunRequest> {
  const { device, timeoutSeconds, page, raw, region, probe, printAt } = options;
  const request = await targetRequest(await stepsOf(target), {
    ...settingsOf(options),
    input: path,
    device: device?.toString(),
    timeoutSeconds,
    page,
    raw,
    region,
  });
  return validated(runRequestSchema, { ...request, probe, printAt });
}
