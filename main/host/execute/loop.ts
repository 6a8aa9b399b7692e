/** Launches the passes of a loop round after round, in the same memory each time. */
import { nameOfOutput } from '../../../common/ids.js';
import { lastRoundOf } from '../../../common/plan/loop.js';
import { memoryOf } from '../../../common/plan/plan.js';
import type { Execution, Executor, LaunchOptions, Readbacks } from './executor.js';
import type { Launchable } from './placement.js';

/** Launches one pass in one round. Giving nothing ends the loop there. */
export type Turn<Pass> = (pass: Pass, round: number, index: number) => Promise<Execution | undefined>;

/** The launches become one event from the first to the last, so that nothing grows with the rounds. */
function added(earlier: Execution | undefined, last: Execution): Execution {
  const kernelMs = (earlier?.kernelMs ?? 0) + last.kernelMs;
  const event = { ...(earlier ?? last).events[0]!, ended: last.events.at(-1)!.ended, ms: kernelMs };
  return {
    ...last,
    kernelMs,
    events: [event],
    launches: (earlier?.launches ?? 0) + last.launches,
    rounds: (earlier?.rounds ?? 0) + 1,
    exhausted: !!earlier?.exhausted || last.exhausted,
  };
}

async function setFlagsOf({ plan }: Launchable, { placement }: Execution): Promise<string[]> {
  const { flags } = plan.loop!;
  const read = await Promise.all(flags.map((flag) => placement.of(memoryOf(plan, flag)!.name).read()));
  return flags.filter((_, i) => read[i]!.bytes.some(Boolean));
}

/**
 * Gives what each pass has come to. Afterwards a pass that is launched alone does again what it did in the last round,
 * since the outputs of the round before that are still there.
 */
export async function goRound<Pass extends Launchable>(
  executor: Executor,
  passes: readonly Pass[],
  turn: Turn<Pass>,
): Promise<Execution[]> {
  const { count, hasFlags, carried } = passes[0]!.loop!;
  const kept = [...new Map([...carried.values()].map(({ ref }) => [nameOfOutput(ref), ref])).values()];
  const totals: Execution[] = [];
  for (const ref of kept) executor.forget(lastRoundOf(ref));
  for (let round = 0; round < count; round++) {
    if (round) await Promise.all(kept.map((ref) => executor.keepCopy(ref, lastRoundOf(ref))));
    for (const [index, pass] of passes.entries()) {
      const execution = await turn(pass, round, index);
      if (!execution) return totals;
      totals[index] = added(totals[index], execution);
      executor.handOn(pass, execution);
    }
    if (!hasFlags) continue;
    const set = await Promise.all(passes.map((pass, index) => setFlagsOf(pass, totals[index]!)));
    if (!set.flat().length) break;
    if (round === count - 1) return totals.map((each, index) => ({ ...each, stillSet: set[index] }));
  }
  return totals;
}

/** One pass, or all the rounds of those of a loop. `afterSlice` of a pass without slices comes after the last round. */
export async function launchTogether(
  executor: Executor,
  passes: readonly Launchable[],
  optionsOf: (index: number) => LaunchOptions,
): Promise<[Execution, Readbacks?][]> {
  if (!passes[0]!.loop) return [await executor.launch(passes[0]!, optionsOf(0))];
  const options = passes.map((_, index) => optionsOf(index));
  const executions = await goRound(executor, passes, async (pass, round, index) => {
    const own = options[index]!;
    const afterSlice = pass.slices && own.afterSlice;
    return (await executor.launch(pass, { ...own, read: false, afterSlice, goesOn: round > 0 }))[0];
  });
  for (const [index, { slices }] of passes.entries()) if (!slices) await options[index]!.afterSlice?.(0);
  return executions.map((execution) => [execution]);
}
