/** Everything that is checked on every run, from the plan, the source and the device's limits. */
import type { Finding } from '../findings/finding.js';
import { keptIn } from '../maps.js';
import { perObject } from '../per-object.js';
import { highestDimension } from '../plan/infer.js';
import { inputOf } from '../plan/plan.js';
import { product } from '../sizes.js';
import type { KernelFacts } from '../source/facts.js';
import { lintKernel } from '../source/lint/lint.js';
import { checkDefinitions } from './definitions.js';
import { checkImages } from './images.js';
import { checkLaunch } from './launch.js';
import { checkMemory } from './memory.js';
import { checkPrivateMemory } from './private-memory.js';
import { checkRepeats } from './repeats.js';
import type { PlannedLaunch } from './planned-launch.js';

/** A slider moves many times over one source, and the text's faults stay the same. */
const lintsOf = perObject((_: KernelFacts) => new Map<boolean, Finding[]>());

function lint({ source, kernel, plan }: PlannedLaunch): Finding[] {
  const { width = Infinity, height = Infinity, depth = 1 } = inputOf(plan)?.memory ?? {};
  const sides = plan.takesVolume ? [width, height, depth] : [width, height];
  const extent = plan.launch.covering?.sizes ?? (highestDimension(kernel) === 0 ? [product(sides)] : sides);
  const overshoots = extent.some((size, i) => (plan.launch.global[i] ?? 1) > size);
  return keptIn(lintsOf(kernel), overshoots, () => lintKernel(source, kernel.name, { overshoots }));
}

export function checkBeforeLaunch(planned: PlannedLaunch): Finding[] {
  return [
    ...checkMemory(planned),
    ...checkPrivateMemory(planned),
    ...checkImages(planned),
    ...checkLaunch(planned),
    ...checkRepeats(planned),
    ...checkDefinitions(planned),
    ...lint(planned),
  ];
}
