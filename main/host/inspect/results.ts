/** A launch's outputs as they were read, with what is needed to judge them. */
import { memoryOf, type Memory, type PlannedOutput } from '../../../common/plan/plan.js';
import { madeBy, type SlicedPlan } from '../../../common/plan/slices.js';
import type { Readback } from '../execute/allocation.js';
import { storedFrom } from '../execute/device-output.js';
import type { Readbacks } from '../execute/executor.js';
import type { Stored } from '../store.js';

export interface Result extends PlannedOutput, Readback {
  memory: Memory;
  /** What an `output` was filled with. A flag has none, since it is meant to end up unwritten. */
  fill?: Uint8Array;
  stored: Stored;
}

export function resultsOf(pass: SlicedPlan, readbacks: Readbacks): Result[] {
  const { plan } = pass;
  const flags = [plan.launch.repeat?.flag, ...(plan.loop?.flags ?? [])];
  return plan.outputs.map((output) => {
    const { initial, previous, carried } = memoryOf(plan, output.argument)!;
    const memory = madeBy(pass, output.argument);
    const readback = readbacks.get(output.argument)!;
    const fill =
      initial.kind === 'fill' && !previous && !carried && !flags.includes(output.argument)
        ? initial.pattern
        : undefined;
    return { ...output, ...readback, memory, stored: storedFrom(readback.bytes, memory, output), fill };
  });
}
