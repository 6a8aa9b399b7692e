/** Joins the passes of a loop, which are all made ready before the first is launched. */
import type { EarlierOutputs } from '../../../common/pipeline/earlier-outputs.js';
import { planLoop } from '../../../common/plan/loop.js';
import type { ReadyPass } from './ready-pass.js';
import { varied } from './slices.js';

export async function joinLoop(apart: readonly ReadyPass[], earlier: EarlierOutputs): Promise<ReadyPass[]> {
  const [{ id, reporter }] = apart as [ReadyPass];
  const planned = planLoop(apart, (name) => earlier.inStep(name, id));
  const passes: ReadyPass[] = [];
  const loop = { ...planned.loop, passes };
  reporter.tell(planned.findings);
  for (const pass of apart) passes.push(await varied(pass, (slice) => ({ ...slice, loop })));
  return passes;
}

/** The passes that run together with a job's copy of one, which takes the place of the real one. */
export const togetherWith = (copy: ReadyPass): ReadyPass[] =>
  copy.loop?.passes.map((each) => (each.id === copy.id ? copy : each)) ?? [copy];
