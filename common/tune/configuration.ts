/** A configuration as a request's steps state it, and as a project stores it. */
import type { Tuning } from '../project/schema.js';
import type { RunRequest } from '../run/request.js';
import { NO_OPTIONS } from './build-options.js';
import type { Axis, Configuration, TuneResult } from './tune.js';

/** Undefined where the configuration says nothing of this step. */
export function tuningOf(axes: readonly Axis[], configuration: Configuration, step: number): Tuning | undefined {
  const own = axes.filter((axis) => axis.step === step && Object.hasOwn(configuration, axis.name));
  if (!own.length) return undefined;
  const tuning: Tuning = { defines: {} };
  for (const axis of own) {
    const value = configuration[axis.name]!;
    // The axes of a local size follow each other, in the order of their dimensions.
    const after = (text: string | undefined) => (text ? `${text}, ${value}` : value);
    if (axis.kind === 'definition') tuning.defines[axis.definition] = value;
    else if (axis.kind === 'options') tuning.buildOptions = value === NO_OPTIONS ? '' : value;
    else if (axis.inner === undefined) tuning.local = after(tuning.local);
    else tuning.locals = { ...tuning.locals, [axis.inner]: after(axis.dimension ? tuning.locals?.[axis.inner] : '') };
  }
  return tuning;
}

export function withConfiguration(
  request: RunRequest,
  axes: readonly Axis[],
  configuration: Configuration,
): RunRequest {
  const passes = request.passes.map((step, index) => {
    const {
      defines,
      local = step.launch?.local,
      locals = {},
      buildOptions,
    } = tuningOf(axes, configuration, index) ?? {};
    const own = Object.entries(locals).map(([name, local]) => [name, { ...step.launches?.[name], local }] as const);
    const tuned = Object.entries(step.tuned ?? {}).map(
      ([name, each]) => [name, { ...each, buildOptions: '' }] as const,
    );
    return {
      ...step,
      ...(buildOptions !== undefined && {
        buildOptions: `${step.buildOptions ?? ''} ${buildOptions}`.trim(),
        tuned: Object.fromEntries(tuned),
      }),
      defines: { ...step.defines, ...defines },
      launch: { ...step.launch, local },
      launches: { ...step.launches, ...Object.fromEntries(own) },
    };
  });
  return { ...request, passes };
}

export const withBest = (request: RunRequest, { axes, trials, best }: TuneResult): RunRequest =>
  withConfiguration(request, axes, trials[best]!.configuration);
