/** Runs passes in a host whose driver is Oclgrind, each as far as a few seconds allow. */
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { fail } from '../../../../common/findings/failure.js';
import type { Finding } from '../../../../common/findings/finding.js';
import { memoriesOf, type Launch } from '../../../../common/plan/plan.js';
import { product, showBytes, showSizes } from '../../../../common/sizes.js';
import type { Execution } from '../../execute/executor.js';
import { goRound } from '../../execute/loop.js';
import { keepMask, maskOf } from '../../inspect/variant.js';
import { offer } from '../../pipeline/outputs.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { varied } from '../../pipeline/slices.js';
import { readSimulatorLog, type SimulatedFault } from './simulator-log.js';
import { kernelToSimulate } from './simulator-quirks.js';

/** In processor time, so that a busy machine covers as much as an idle one. */
const PASS_BUDGET_MS = 4000;
const JOB_BUDGET_MS = 12_000;
const FLOOD_BYTES = 1 << 20;
const WIDEST_GROUP = 64;
const MAX_WORK_ITEMS = 2 ** 16;
/** The race detector keeps about a hundred bytes for each byte of memory. */
const MAX_BYTES = 16 << 20;

/** What has been simulated of a job. */
export interface Progress {
  /** For each pass that ran: `all 64×64 work-items`. */
  covered: string[];
  /** The passes that did not run, since they would have got an unfinished result. */
  skipped: string[];
  isUnfinished: boolean;
  isCropped: boolean;
  spentMs: number;
}

/** Left to itself the simulator takes groups of one work-item, among which it finds no race. */
function localSizeOf({ global, local }: Launch): readonly number[] {
  const usual = global.length === 1 ? 64 : 8;
  return (
    local ??
    global.map((size) => {
      const divisors = Array.from({ length: WIDEST_GROUP - 1 }, (_, i) => i + 2).filter((each) => size % each === 0);
      return divisors.findLast((each) => each <= usual) ?? divisors[0] ?? 1;
    })
  );
}

/** The first work-groups of a launch, in a block as square as may be. */
function firstGroups(global: readonly number[], local: readonly number[], count: number): number[] {
  const groups = global.map((size, i) => Math.ceil(size / local[i]!));
  while (product(groups) > Math.max(2, count)) {
    const longest = groups.indexOf(Math.max(...groups));
    groups[longest] = Math.max(1, Math.floor(groups[longest]! * 0.75));
  }
  return groups.map((each, i) => each * local[i]!);
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Launches ever more of the work-groups, and then of the repeats and slices, for as long as the next launch fits the budget. */
async function launchWithin(whole: ReadyPass, budgetMs: number) {
  const pass = await varied(whole, async (slice) => ({ ...slice, compiled: await kernelToSimulate(slice) }));
  const { launch } = pass.plan;
  const local = localSizeOf(launch);
  const perSlice = launch.repeat?.count ?? 1;
  const all = { groups: product(launch.global) / product(local), repeats: perSlice * (pass.slices?.length ?? 1) };
  const path = process.env.OCLGRIND_LOG ?? '';
  const end = processorMs() + budgetMs;
  for (let [groups, repeats] = [Math.min(all.groups, Math.ceil(256 / product(local))), 1]; ;) {
    const global = firstGroups(launch.global, local, groups);
    const repeat = launch.repeat && { ...launch.repeat, count: Math.min(perSlice, repeats) };
    const slices = pass.slices?.slice(0, Math.max(1, Math.floor(repeats / perSlice)));
    const part = await varied({ ...pass, slices }, (slice) => {
      const own = slice.plan.launch;
      const sizes = groups === all.groups ? { global: own.global, local: localSizeOf(own) } : { global, local };
      return { ...slice, plan: { ...slice.plan, launch: { ...own, ...sizes, repeat } } };
    });
    const { size: start } = await stat(path);
    const started = processorMs();
    const [launched] = await pass.run.executor.launch(part, { silent: true });
    const affordable = (groups * repeats * (end - processorMs())) / (processorMs() - started);
    const hasAllSlices = slices?.length === pass.slices?.length;
    const hasEnded = repeats === all.repeats || (hasAllSlices && repeat?.flag !== undefined && !launched.exhausted);
    const isWhole = groups === all.groups && hasEnded;
    const nextGroups = Math.floor(Math.min(all.groups, affordable, MAX_WORK_ITEMS / product(local)));
    const nextRepeats = nextGroups < all.groups ? 1 : Math.floor(Math.min(all.repeats, affordable / nextGroups));
    const isNextWhole = nextGroups === all.groups && nextRepeats === all.repeats;
    // A flood of reports would use up the simulator's allowance, and one launch has shown the fault.
    const isFlooded = (await stat(path)).size - start > FLOOD_BYTES;
    if (isWhole || isFlooded || (!isNextWhole && nextGroups * nextRepeats < 2 * groups * repeats))
      return { launched, global, isWhole, log: await text(createReadStream(path, { start })) };
    [groups, repeats] = [nextGroups, nextRepeats];
  }
}

function withMask(pass: ReadyPass, { finding, workItems }: SimulatedFault, index: number): Finding {
  const { global, offset = [] } = pass.plan.launch;
  const indexOf = (ids: number[]) => global.reduceRight((sum, size, i) => sum * size + ids[i]! - (offset[i] ?? 0), 0);
  const marked = new Set(workItems.map(indexOf));
  const mask = marked.size ? maskOf(pass, (item) => marked.has(item)) : undefined;
  // The log does not say in which slice it was.
  const pixels = keepMask(pass, `simulated ${index}`, pass.slices?.map(() => mask) ?? [mask]);
  return { ...finding, pixels };
}

/** Later passes are only planned, since they would get no real data. */
function skip(pass: ReadyPass, progress: Progress, why?: string): void {
  const name = pass.reporter.label ?? pass.kernel.name;
  progress.skipped.push(why ? `${name} (${why})` : name);
  progress.isUnfinished = true;
}

/** In a loop's later rounds it only adds what is new. */
async function simulatePass(pass: ReadyPass, progress: Progress, round = 0): Promise<Execution | undefined> {
  const { reporter, plan, source, kernel } = pass;
  const bytes = memoriesOf(plan).reduce((sum, { memory }) => sum + memory.bytes, 0);
  if (progress.isUnfinished || progress.spentMs > JOB_BUDGET_MS || bytes > MAX_BYTES) {
    skip(pass, progress, bytes > MAX_BYTES ? `${showBytes(bytes)} of arguments is too much` : undefined);
    return undefined;
  }
  const started = processorMs();
  const { launched, global, isWhole, log } = await launchWithin(pass, PASS_BUDGET_MS);
  progress.spentMs += processorMs() - started;
  progress.isUnfinished = !isWhole || log.includes('suppressing further errors');
  if (log.includes('OCLGRIND FATAL ERROR'))
    fail('simulator-failed', { message: `Oclgrind gave up on something that ${kernel.name} uses.` });
  const items =
    product(global) < product(plan.launch.global)
      ? `the first ${showSizes(global)} of ${showSizes(plan.launch.global)} work-items`
      : `all ${showSizes(global)} work-items${isWhole ? '' : `, for ${launched.events.length} of the ${pass.slices ? 'launches' : 'repeats'}`}`;
  if (!round) progress.covered.push(reporter.label ? `${items} of ${reporter.label}` : items);
  const faults = readSimulatorLog(log, source, kernel.name, progress.isCropped);
  const said = round ? reporter.findings : [];
  const news = faults.filter(
    ({ finding }) => !said.some(({ code, line }) => code === finding.code && line === finding.line),
  );
  reporter.tell(news.map((fault, index) => withMask(pass, fault, said.length + index)));
  return launched;
}

/** A loop goes as many rounds as the budget of a pass allows, and at least one. */
async function simulateLoop(passes: ReadyPass[], progress: Progress): Promise<Execution[]> {
  const end = progress.spentMs + PASS_BUDGET_MS;
  const executions = await goRound(passes[0]!.run.executor, passes, async (pass, round, index) => {
    const isSpent = round > 0 && index === 0 && progress.spentMs > Math.min(end, JOB_BUDGET_MS);
    if (!round || !(isSpent || progress.isUnfinished)) return simulatePass(pass, progress, round);
    progress.covered.push(`the first ${round > 1 ? `${round} rounds` : 'round'} of their loop`);
    progress.isUnfinished = true;
    return undefined;
  });
  for (const pass of passes.slice(executions.length + 1)) skip(pass, progress);
  return executions;
}

/** One pass, or those of a loop. */
export async function simulatePasses(passes: ReadyPass[], progress: Progress): Promise<void> {
  const executions = passes[0]!.loop
    ? await simulateLoop(passes, progress)
    : [await simulatePass(passes[0]!, progress)];
  for (const [index, execution] of executions.entries()) if (execution) offer(passes[index]!, execution);
}
