/** From a call's target and options to its request. */
import type * as z from 'zod';
import type { StepOverrides } from '../../../common/project/overrides.js';
import type { PassRequest, RunRequest } from '../../../common/run/request.js';
import { MAX_SOURCE_LENGTH } from '../../../common/run/terms.js';
import { fileSource, librarySource, targetRequest } from '../target.js';
import { stepsSchema, validated, type runOptionsSchema, type Settings, type Target } from './options.js';

export type RequestOptions = z.output<typeof runOptionsSchema>;

function overridesOf(settings: Settings): StepOverrides {
  const { kernel, args, defines, includeFolders, buildOptions, global, local, offset, round, repeat } = settings;
  const launch = { global, local, offset, round, repeat };
  return { kernel, includeFolders, buildOptions, bindings: args, defines, launch };
}

async function stepsOf(target: Target, folder: string): Promise<string | PassRequest[]> {
  const isText = typeof target === 'string';
  if (isText && target.length <= MAX_SOURCE_LENGTH) return /[{\n]/.test(target) ? [{ source: target }] : target;
  return Promise.all(
    validated(stepsSchema, isText ? [{ source: target }] : [target].flat(), 'target').map(
      async ({ name, input, source, file, library, ...rest }) => ({
        name,
        input,
        ...overridesOf(rest),
        ...(source !== undefined ? { source } : file ? await fileSource(file, folder) : librarySource(library ?? '')),
      }),
    ),
  );
}

/** Takes the target before it first waits. An input that has no file is left for the caller to add. */
export async function requestOf(
  target: Target,
  path: string | undefined,
  options: RequestOptions,
): Promise<RunRequest> {
  const folder = process.cwd();
  const { device, timeoutSeconds, page, raw, region, probe, printAt } = options;
  const overrides = { ...overridesOf(options), input: path, device, timeoutSeconds, page, raw, region };
  const request = await targetRequest(await stepsOf(target, folder), overrides, folder);
  return { ...request, probe, printAt };
}
