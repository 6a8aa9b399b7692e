/** Records one work-item's run on the real device. */
import { WorkItemGrid } from '../../../../common/checks/work-items.js';
import { fail } from '../../../../common/findings/failure.js';
import { note, type Finding } from '../../../../common/findings/finding.js';
import { nameOfOutput } from '../../../../common/ids.js';
import { carriesOver, memoryOf, type Launch } from '../../../../common/plan/plan.js';
import type { Job } from '../../../../common/run/host-protocol.js';
import { faultsIn } from '../../../../common/source/variants/faults.js';
import { HEADER, MAX_STEPS } from '../../../../common/source/variants/trace/tape.js';
import { playBack } from '../../../../common/trace/playback.js';
import type { Trace, TracedMemory, TraceJob, TraceRequest } from '../../../../common/trace/trace.js';
import { isSurvivable } from '../../inspect/variant.js';
import { runWatched } from '../../inspect/watched-run.js';
import type { JobContext } from '../../pipeline/job-context.js';
import { reportExecution } from '../../pipeline/outputs.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { findTracedLaunch, type TracedLaunch } from './traced-launch.js';
import { Tape } from './tape.js';
import { findWriters } from './writers.js';

function idsOf({ global, offset }: Launch, item: number): number[] {
  let rest = item;
  return global.map((size, dimension) => {
    const id = rest % size;
    rest = Math.floor(rest / size);
    return id + (offset?.[dimension] ?? 0);
  });
}

const isLaunched = ({ global, offset }: Launch, ids: number[]): boolean =>
  [0, 1, 2].every((d) => (ids[d] ?? 0) >= (offset?.[d] ?? 0) && (ids[d] ?? 0) - (offset?.[d] ?? 0) < (global[d] ?? 1));

function refuseWorkItem({ global, offset }: Launch, ids: number[]): never {
  const from = offset?.some(Boolean) ? ` from (${offset.join(', ')})` : '';
  return fail('trace-outside', {
    message: `The launch has ${global.join(' × ')} work-items${from}, so it has none with the ids (${ids.join(', ')}).`,
    fix: 'Give global ids inside it.',
  });
}

/** A group runs alone as it does among the others, unless it reads memory that the launch writes. */
function canRunAlone({ plan, kernel }: ReadyPass): boolean {
  const used = (way: 'reads' | 'writes') =>
    kernel.parameters.flatMap(({ name, usage }) => (usage[way].length && memoryOf(plan, name)) || []);
  const written = new Set(used('writes'));
  return !carriesOver(plan) && !used('reads').some((memory) => written.has(memory));
}

function memoriesOf({ plan }: ReadyPass): TracedMemory[] {
  return plan.arguments.flatMap(({ name }) => {
    const { memory, initial, name: owner } = memoryOf(plan, name) ?? {};
    if (!memory || !initial) return [];
    const { width, height, depth = 1 } = memory;
    const ref = 'source' in initial ? initial.source.ref : undefined;
    const isOutput = plan.outputs.some(({ argument }) => argument === owner);
    const role = 'isInput' in initial && initial.isInput ? 'input' : isOutput ? 'output' : 'other';
    return [{ name, width, height, depth, role, ...(ref?.kind === 'earlier' && { from: nameOfOutput(ref) }) }];
  });
}

/** A watch that only the driver refuses must not cost the trace. */
async function tapeFor({ pass, slice }: TracedLaunch, watch: string[]): Promise<[Tape, Trace['watches']]> {
  const tape = new Tape(pass, slice, watch);
  try {
    await tape.variant();
    return [tape, watch.map((expression, index) => ({ expression, problem: tape.kernel.watchProblems[index] }))];
  } catch (thrown) {
    if (!watch.length || !isSurvivable(thrown)) throw thrown;
    const builds = (each: string) => new Tape(pass, slice, [each]).variant().then(Boolean, () => false);
    const fit: string[] = [];
    for (const each of watch) if (await builds(each)) fit.push(each);
    const [fewer, fitting] = await tapeFor({ pass, slice }, fit.length < watch.length ? fit : []);
    const refused = (expression: string) => ({ expression, problem: 'The compiler does not take it.' });
    return [fewer, watch.map((each) => fitting.find(({ expression }) => expression === each) ?? refused(each))];
  }
}

async function chooseRound(tape: Tape, wanted: number | undefined): Promise<number | undefined> {
  const round = tape.pass.loop && (await tape.reachRound(wanted));
  if ((wanted ?? 0) <= (round ?? 0)) return round;
  const has = round === undefined ? 'The pass is in no loop' : `The loop ends with round ${round}`;
  return fail('trace-outside', {
    message: `${has}, so it has no round ${wanted}.`,
    fix: 'Give a round that it has, counted from 0.',
  });
}

async function chooseWorkItem(tape: Tape, { output, pixel }: TracedLaunch, { workItem, inRepeat }: TraceRequest) {
  const { plan, reporter } = tape.slice;
  const { launch } = plan;
  if (workItem && !isLaunched(launch, workItem)) refuseWorkItem(launch, workItem);
  const found = pixel && (await findWriters(tape, output!.parameter, pixel, inRepeat));
  const writers = found && { count: found.count, workItems: found.items.map((item) => idsOf(launch, item)) };
  const near = pixel && WorkItemGrid.of(plan)?.idsAt(...pixel);
  const given = workItem ?? writers?.workItems[0] ?? (near && isLaunched(launch, near) ? near : idsOf(launch, 0));
  const ids = launch.global.map((_, dimension) => given[dimension] ?? 0);
  if (writers && !writers.count) {
    const message = `No work-item writes this part of ${output!.name}, so it holds what it started with. The trace is of work-item (${ids.join(', ')}).`;
    reporter.tell([note('trace-no-writer', { message })]);
  }
  return { ids, writers, repeat: inRepeat ?? found?.repeat ?? 0 };
}

function findingsOf({ kernel, slice }: Tape, log: Uint32Array, { steps, isCut }: Trace): Finding[] {
  const faults = faultsIn(kernel, log, slice.plan.launch.global, true).filter(({ isHazard }) => isHazard);
  const { file, line } = steps.at(-1) ?? {};
  const cut = note('trace-cut', {
    message: `The trace ends after ${steps.length.toLocaleString('en')} steps, and the work-item runs on.`,
    fix: `A trace holds ${MAX_STEPS.toLocaleString('en')} steps, or 8 MB of values. Lower the number of rounds to see the rest.`,
    ...(file && { file }),
    line,
  });
  return [...faults.map(({ finding }) => finding), ...(isCut ? [cut] : [])];
}

async function record(subject: TracedLaunch, options: TraceRequest): Promise<Trace> {
  const { pass, output, pixel } = subject;
  const [tape, watches] = await tapeFor(subject, [...new Set(options.watch)]);
  const { plan, source, reporter, run } = tape.slice;
  const round = await chooseRound(tape, options.inRound);
  const { ids, writers, repeat } = await chooseWorkItem(tape, subject, options);
  const orders = { records: 1, workItem: ids, groupAlone: Number(!options.keepsOutputs && canRunAlone(tape.slice)) };
  const execution = await tape.launch((index) => (index === repeat ? orders : {}), repeat + 1);
  if (execution.events.length <= repeat) {
    const message = `The pass is launched ${execution.events.length} times, so it has no repeat ${repeat}.`;
    fail('trace-outside', { message, fix: 'Give a repeat that it has, counted from 0.' });
  }
  reporter.whole.enter('preparing');
  if (options.keepsOutputs) {
    reportExecution({ ...tape.slice, slices: undefined }, { ...execution, exhausted: false });
    // The last pass's outputs are those that are delivered, and a loop is planned whole.
    const { passes } = reporter.whole.report;
    passes.splice(passes.indexOf(reporter.report) + 1);
  }

  const { head, events, log, shared } = await tape.contents();
  const told = (first: number) => [...head.subarray(first, first + ids.length)];
  const plane = run.request.input?.part?.slice;
  const slice = typeof plane === 'number' ? plane : pass.slices && subject.slice;
  const mainFile = source.syntax.files[0]?.file;
  const { name, step, inner, kernel } = reporter.report;
  const { x = 0, y = 0, z = typeof plane === 'number' ? plane : 0 } = options.at ?? {};
  const trace: Trace = {
    ...{ pass: name, step, inner, kernel, output: output?.name, at: pixel && { x, y, z }, slice },
    repeat: plan.launch.repeat && repeat,
    round,
    ...{ workItem: ids, localId: told(HEADER.localId), group: told(HEADER.group), localSize: told(HEADER.localSize) },
    ...{ writers, isCut: !!head[HEADER.isCut], watches, memories: memoriesOf(tape.slice) },
    ...playBack({ kernel: tape.kernel, plan, events, shared, watches: tape.watches, mainFile, slice: slice ?? 0 }),
  };
  reporter.tell(findingsOf(tape, log, trace));
  return trace;
}

export async function trace(context: JobContext, job: Job): Promise<void> {
  const options = (job as TraceJob).options?.trace;
  // A unit that only leads up to the traced one comes without options.
  if (!options) {
    await runWatched(context, job.request, { reuses: true });
    return;
  }
  const subject = await findTracedLaunch(context, job.request, options);
  if (subject) Object.assign(context.reporter.report, { trace: await record(subject, options) });
}
