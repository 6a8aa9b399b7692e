/** A pass that is written for a plane, made ready for each slice of the volume that it is given. */
import { fail } from '../../../common/findings/failure.js';
import type { ReadyPass } from './ready-pass.js';

export interface SlicePlanning {
  /** Undefined where the pass's `// @when` is 0. */
  makeReady(slice: number): Promise<ReadyPass | undefined>;
  /** The slices of what the planner has asked about so far, where its answers may differ between them. */
  varyingSlices(): number | undefined;
}

/** All slices share one plan, unless it rests on what an earlier pass found in each. */
export async function makeSlicesReady(planning: SlicePlanning): Promise<ReadyPass | undefined> {
  const first = await planning.makeReady(0);
  const count = first ? first.plan.slices : planning.varyingSlices();
  if (!count) return first;
  const slices = [first];
  while (slices.length < count) slices.push(planning.varyingSlices() ? await planning.makeReady(slices.length) : first);
  if (slices.every((each) => each !== undefined)) return { ...first!, slices };
  if (slices.every((each) => !each)) return undefined;
  return fail('slices-differ', {
    message: `The @when line leaves the pass out in slice ${slices.indexOf(undefined)}, and not in slice ${slices.findIndex(Boolean)}.`,
    fix: 'Make the choice inside the kernel, or run on one slice.',
  });
}

/** Each different plan of a pass. */
export const variantsOf = (pass: ReadyPass): ReadyPass[] => [...new Set(pass.slices ?? [pass])];

/** How a job changes a pass in all of its slices. */
export async function varied(
  pass: ReadyPass,
  vary: (slice: ReadyPass) => ReadyPass | Promise<ReadyPass>,
): Promise<ReadyPass> {
  if (!pass.slices) return vary(pass);
  const made = new Map<ReadyPass, ReadyPass>();
  for (const each of variantsOf(pass)) made.set(each, await vary(each));
  const slices = pass.slices.map((each) => made.get(each)!);
  return { ...slices[0]!, slices };
}
