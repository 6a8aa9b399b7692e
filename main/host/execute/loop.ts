/** Launches the passes of a loop round after round, in the same memory each time. */
import { nameOfOutput, nameOfPass, type OutputId } from '../../../common/ids.js';
import { lastRoundOf, type Loop } from '../../../common/plan/loop.js';
import { memoriesOf, memoryOf, type MemoryArgument } from '../../../common/plan/plan.js';
import type { EventTimes } from '../../opencl/index.js';
import {
  executionOf,
  type Allocations,
  type Execution,
  type Executor,
  type LaunchOptions,
  type Readbacks,
} from './executor.js';
import type { Launchable } from './placement.js';

/** Launches one pass in one round. Giving nothing ends the loop there. */
export type Turn<Pass> = (pass: Pass, round: number, index: number) => Promise<Execution | undefined>;

/** Rounds that wait for no flag reach the driver about this many launches at a time. */
const LAUNCHES_AT_ONCE = 64;

/** The launches become one event from the first to the last, so that nothing grows with the rounds. */
function added(earlier: Execution | undefined, last: Execution, rounds = 1): Execution {
  const kernelMs = (earlier?.kernelMs ?? 0) + last.kernelMs;
  const event = { ...(earlier ?? last).events[0]!, ended: last.events.at(-1)!.ended, ms: kernelMs };
  return {
    ...last,
    kernelMs,
    events: [event],
    launches: (earlier?.launches ?? 0) + last.launches,
    rounds: (earlier?.rounds ?? 0) + rounds,
    exhausted: !!earlier?.exhausted || last.exhausted,
  };
}

async function setFlagsOf({ plan }: Launchable, placement: Allocations): Promise<string[]> {
  const { flags } = plan.loop!;
  const read = await Promise.all(flags.map((flag) => placement.of(memoryOf(plan, flag)!.name).read()));
  return flags.filter((_, i) => read[i]!.bytes.some(Boolean));
}

/** Each output that passes from round to round, once. */
const carriedBy = ({ carried }: Loop): OutputId[] => [
  ...new Map([...carried.values()].map(({ ref }) => [nameOfOutput(ref), ref])).values(),
];

const keepCopies = (executor: Executor, refs: OutputId[]) =>
  Promise.all(refs.map((ref) => executor.keepCopy(ref, lastRoundOf(ref))));

/**
 * Gives what each pass has come to. Afterwards a pass that is launched alone does again what it did in the last round,
 * since the outputs of the round before that are still there.
 */
export async function goRound<Pass extends Launchable>(
  executor: Executor,
  passes: readonly Pass[],
  turn: Turn<Pass>,
): Promise<Execution[]> {
  const loop = passes[0]!.loop!;
  const carried = carriedBy(loop);
  const totals: Execution[] = [];
  for (const ref of carried) executor.forget(lastRoundOf(ref));
  for (let round = 0; round < loop.count; round++) {
    if (round) await keepCopies(executor, carried);
    for (const [index, pass] of passes.entries()) {
      const execution = await turn(pass, round, index);
      if (!execution) return totals;
      totals[index] = added(totals[index], execution);
      executor.handOn(pass, execution);
    }
    if (!loop.hasFlags) continue;
    const set = await Promise.all(passes.map((pass, index) => setFlagsOf(pass, totals[index]!.placement)));
    if (!set.flat().length) break;
    if (round === loop.count - 1) return totals.map((each, index) => ({ ...each, stillSet: set[index] }));
  }
  return totals;
}

/** Whether every round after the first is the same list of commands, with nothing for the host to do between them. */
function isReplayable(passes: readonly Launchable[]): boolean {
  const names = passes.map(({ id }) => nameOfPass(id));
  const isConverted = ({ initial }: MemoryArgument) =>
    initial.kind === 'picture' &&
    initial.source.ref.kind === 'earlier' &&
    names.includes(nameOfPass(initial.source.ref.pass));
  return passes.every(({ plan, slices }) => !slices && !plan.launch.repeat && !memoriesOf(plan).some(isConverted));
}

/** Goes on from the start of the second round. A whole round, or several, take one trip to the driver. */
async function replayRest(
  executor: Executor,
  passes: readonly Launchable[],
  options: LaunchOptions[],
  first: Execution[],
): Promise<Execution[]> {
  const loop = passes[0]!.loop!;
  const carried = carriedBy(loop);
  const placements = passes.map((pass, index) => executor.place(pass, options[index]!.asPlanned));
  const uploads = await Promise.all(placements.map((placement) => placement.load({ replayed: true })));
  async function launchRound(round: number): Promise<EventTimes[]> {
    const copying = round > 1 ? keepCopies(executor, carried) : undefined;
    const launching = passes.map((pass, index) => executor.enqueue(pass, placements[index]!, uploads[index]!));
    return (await Promise.all([Promise.all(launching), copying]))[0];
  }

  let totals = first;
  for (let round = 1, goesOn = true; goesOn && round < loop.count;) {
    const length = loop.hasFlags ? 1 : Math.min(Math.ceil(LAUNCHES_AT_ONCE / passes.length), loop.count - round);
    const [rounds, set] = await Promise.all([
      Promise.all(Array.from({ length }, (_, i) => launchRound(round + i))),
      Promise.all(passes.map((pass, index) => setFlagsOf(pass, placements[index]!))),
    ]);
    totals = totals.map((total, index) => {
      const events = rounds.map((each) => each[index]!);
      return {
        ...added(total, executionOf(passes[index]!.plan, placements[index]!, events), length),
        stillSet: set[index],
      };
    });
    round += length;
    goesOn = !loop.hasFlags || set.flat().length > 0;
  }
  for (const [index, pass] of passes.entries()) executor.handOn(pass, totals[index]!);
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
  const rest = { isReplayed: false };
  const begun = await goRound(executor, passes, async (pass, round, index) => {
    rest.isReplayed = round === 1 && isReplayable(passes);
    if (rest.isReplayed) return undefined;
    const own = options[index]!;
    const afterSlice = pass.slices && own.afterSlice;
    return (await executor.launch(pass, { ...own, read: false, afterSlice, goesOn: round > 0 }))[0];
  });
  const executions = rest.isReplayed ? await replayRest(executor, passes, options, begun) : begun;
  for (const [index, { slices }] of passes.entries()) if (!slices) await options[index]!.afterSlice?.(0);
  return executions.map((execution) => [execution]);
}
