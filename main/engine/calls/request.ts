/** From a call's target and options to its request. */
import type * as z from 'zod';
import { picksIn } from '../../../common/picks.js';
import type { StepOverrides } from '../../../common/project/overrides.js';
import type { PictureRef } from '../../../common/references.js';
import type { PassRequest, RunRequest } from '../../../common/run/request.js';
import { MAX_SOURCE_LENGTH } from '../../../common/run/terms.js';
import { fileSource, librarySource, readTarget, requestOfTarget, type Overrides, type ReadTarget } from '../target.js';
import { stepsSchema, validated, type runOptionsSchema, type Settings, type Target } from './options.js';

export type RequestOptions = z.output<typeof runOptionsSchema>;

function stepOverridesOf(settings: Settings): StepOverrides {
  const { kernel, args, defines, includeFolders, buildOptions, global, local, offset, round, repeat } = settings;
  const launch = { global, local, offset, round, repeat };
  return { kernel, includeFolders, buildOptions, bindings: args, defines, launch };
}

export function overridesOf(options: RequestOptions): Overrides {
  const { device, timeoutSeconds, page, raw, region, planes, tile } = options;
  return { ...stepOverridesOf(options), ...picksIn(options), device, timeoutSeconds, page, raw, region, planes, tile };
}

async function stepsOf(target: Target, folder: string): Promise<string | PassRequest[]> {
  const isText = typeof target === 'string';
  if (isText && target.length <= MAX_SOURCE_LENGTH) return /[{\n]/.test(target) ? [{ source: target }] : target;
  return Promise.all(
    validated(stepsSchema, isText ? [{ source: target }] : [target].flat(), 'target').map(
      async ({ name, input, source, file, library, ...rest }) => ({
        name,
        input,
        ...stepOverridesOf(rest),
        ...(source !== undefined ? { source } : file ? await fileSource(file, folder) : librarySource(library ?? '')),
      }),
    ),
  );
}

/** Takes the target before it first waits. */
export const readTargetOf = async (target: Target, folder: string): Promise<ReadTarget> =>
  readTarget(await stepsOf(target, folder), folder);

export function requestOf(
  target: ReadTarget,
  input: string | PictureRef | undefined,
  options: RequestOptions,
  folder: string,
): RunRequest {
  const { probe, printAt } = options;
  const request = requestOfTarget(target, { ...overridesOf(options), input }, folder);
  return { ...request, probe, printAt };
}
