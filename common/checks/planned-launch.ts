import type { Directives } from '../bindings/directives.js';
import type { DeviceInfo } from '../device.js';
import type { PassPlan } from '../plan/plan.js';
import type { KernelFacts } from '../source/facts.js';
import type { Source } from '../source/read.js';

/** What the driver says of a built kernel. */
export interface KernelLimits {
  workGroupSize: number;
  localMemoryBytes: number;
}

/** What the checks before a launch look at. */
export interface PlannedLaunch {
  plan: PassPlan;
  kernel: KernelFacts;
  source: Source;
  directives: Directives;
  device: DeviceInfo;
  compiled: KernelLimits;
}
