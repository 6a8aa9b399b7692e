/** A step's tuned values stand in for its source's defaults on one device. What the user states wins over both. */
import type { ProjectStep, Tuning } from './schema.js';

type Tunable = Pick<ProjectStep, 'defines' | 'launch' | 'launches' | 'buildOptions' | 'tuned'>;

/** The step's `launches`, with a new local size for each pass that the tuning names. */
function launchesWith(
  { launches }: Tunable,
  { locals = {} }: Tuning,
  localOf: (stated: string | undefined, tuned: string) => string | undefined,
): Tunable['launches'] {
  return Object.entries(locals).reduce(
    (all, [name, tuned]) => ({ ...all, [name]: { ...all?.[name], local: localOf(all?.[name]?.local, tuned) } }),
    launches,
  );
}

export function withTuning<Step extends Tunable>(step: Step, deviceName: string): Step {
  const tuning = step.tuned?.[deviceName];
  if (!tuning) return step;
  return {
    ...step,
    defines: { ...tuning.defines, ...step.defines },
    ...(tuning.buildOptions && { buildOptions: `${step.buildOptions ?? ''} ${tuning.buildOptions}`.trim() }),
    launch: { ...step.launch, local: step.launch?.local ?? tuning.local },
    launches: launchesWith(step, tuning, (stated, tuned) => stated ?? step.launch?.local ?? tuned),
  };
}

/** Stores a tuning over the device's last, and drops the stated values that would hide it. */
export function keepTuning<Step extends Tunable>(step: Step, deviceName: string, tuning: Tuning): Step {
  const stated = Object.entries(step.defines ?? {}).filter(([name]) => !Object.hasOwn(tuning.defines, name));
  const last = step.tuned?.[deviceName];
  // A local size for the whole step goes on serving the passes that were not tuned.
  const local = tuning.local ?? (tuning.locals && step.launch?.local);
  const kept = {
    defines: { ...last?.defines, ...tuning.defines },
    local: local ?? last?.local,
    locals: tuning.locals ? { ...last?.locals, ...tuning.locals } : last?.locals,
    buildOptions: (tuning.buildOptions ?? last?.buildOptions) || undefined,
  };
  return {
    ...step,
    defines: Object.fromEntries(stated),
    launch: local === undefined ? step.launch : { ...step.launch, local: undefined },
    launches: launchesWith(step, tuning, () => undefined),
    tuned: { ...step.tuned, [deviceName]: kept },
  };
}
