/** The step above the pipeline: it splits an input into units, has a job run each, and joins what they give. */
import { showExtent } from '../../../common/boxes.js';
import { hasErrors, note, type Finding } from '../../../common/findings/finding.js';
import type { PictureRef } from '../../../common/references.js';
import type { Job } from '../../../common/run/host-protocol.js';
import type { RunReport } from '../../../common/run/report.js';
import type { RunRequest } from '../../../common/run/request.js';
import type { JobContext } from '../pipeline/job-context.js';
import { Inputs } from '../prepare/inputs.js';
import { keepHeapSmall } from '../rest.js';
import { divide, type Divided } from './division.js';
import { headStart } from './head-start.js';
import { checkDestinations, JoinedOutputs } from './joined-outputs.js';
import { MergedFindings } from './merged-findings.js';
import { withPart } from './survey.js';
import { extentOf } from './tiling.js';
import { countUnits, keptLoops, partAt, positionOf, showUnit, unitsOf, type Unit } from './units.js';

export type Perform = (context: JobContext, job: Job) => Promise<unknown>;

const LONG_RUN_UNITS = 100;

const requestOf = ({ request, division }: Divided, { at, tile }: Unit): RunRequest =>
  withPart(request, partAt(division.box, at, tile?.outer));

/** Units with the same key follow each other along the carried axis. */
function placeOf(divided: Divided, unit: Unit, stamp?: string): JobContext['place'] {
  const { carried } = divided.division;
  if (!carried || unit.at[carried] === undefined) return undefined;
  const { input, passes, planes } = requestOf(divided, { ...unit, at: { ...unit.at, [carried]: 0 } });
  return { key: JSON.stringify([input, stamp, passes, planes]), number: unit.at[carried] };
}

/** A result that differs from its reference is still wanted whole. */
const endsRun = (findings: Finding[]): boolean =>
  hasErrors(findings.filter(({ code }) => code !== 'expectation-failed'));

async function runUnit(
  context: JobContext,
  job: Job,
  perform: Perform,
  divided: Divided,
  unit: Unit,
): Promise<RunReport> {
  const request = requestOf(divided, unit);
  context.place = placeOf(divided, unit, (await context.pictures.open(request.input!)).stamp);
  await perform(context, { ...job, request, options: unit.isKept ? job.options : undefined });
  // The launch's deadline is not for reading and writing.
  context.reporter.enter('preparing');
  return context.reporter.report;
}

/** One unit gives the result, perhaps after others that it builds on. Its outputs stay as any run's do. */
async function runUpTo(context: JobContext, job: Job, perform: Perform, divided: Divided): Promise<void> {
  const units = [...unitsOf(divided.division)];
  const last = units.at(-1)!;
  const place = placeOf(divided, last, (await context.pictures.open(divided.request.input!)).stamp);
  const { sequence } = await context.host.devices.choose(job.request.device);
  const rest = place && sequence.leadsTo(place) ? [last] : units;
  for (const [done, unit] of rest.entries()) {
    [context.pictures.isStreaming, context.lendsRoom] = [unit !== last, unit === last];
    context.pictures.sweep();
    if (rest.length > 1)
      context.host.supervisor.progress({ done, total: rest.length }, showUnit(divided.division, unit));
    if (hasErrors((await runUnit(context, job, perform, divided, unit)).findings)) return;
    if (unit !== last) context.host.store.drop(job.run);
  }
}

async function runAll(context: JobContext, job: Job, perform: Perform, divided: Divided): Promise<void> {
  const { pictures, host } = context;
  const { division } = divided;
  const [outputs, findings] = [new JoinedOutputs(job, divided, host.store), new MergedFindings()];
  const kernelMs = new Map<string, number>();
  const [units, total] = [unitsOf(division), countUnits(division)];
  const reads = new Map<string, RunReport['reads'][number]>();
  let isWhole = true;
  [pictures.isStreaming, context.lendsRoom] = [true, false];
  for (let done = 0, next = units.next(); !next.done && isWhole; done++) {
    const [unit, place] = [next.value, showUnit(division, next.value)];
    host.supervisor.progress({ done, total }, place);
    if (done === LONG_RUN_UNITS) keepHeapSmall();
    pictures.sweep();
    next = units.next();
    const ahead = [unit, ...(next.done ? [] : [next.value])].map((each) =>
      pictures.get(requestOf(divided, each).input!),
    );
    // The unit's own run tells of a part that cannot be read.
    for (const reading of ahead) reading.catch(() => undefined);
    try {
      const report = await runUnit(context, job, perform, divided, unit);
      for (const { name, kernelMs: ms = 0 } of report.passes) kernelMs.set(name, (kernelMs.get(name) ?? 0) + ms);
      for (const read of report.reads) if (!reads.has(read.path)) reads.set(read.path, read);
      isWhole = !endsRun(report.findings);
      if (isWhole && unit.isKept) await outputs.add(unit, report, extentOf(report.input!.info));
    } catch (thrown) {
      context.tell(thrown);
      isWhole = false;
    }
    const { findings: found, passes } = context.reporter.report;
    const isOfRequest = !done && !isWhole && passes.every((pass) => pass.kernelMs === undefined);
    findings.add(found, isOfRequest ? '' : place, unit.isKept);
    host.store.drop(job.run);
  }

  const { reporter } = context;
  const { report } = reporter;
  Object.assign(report, { findings: [], outputs: [], reads: [...reads.values()] });
  reporter.tell(findings.all);
  for (const pass of report.passes) if (pass.kernelMs !== undefined) pass.kernelMs = kernelMs.get(pass.name);
  if (!isWhole) {
    report.result = undefined;
    return outputs.abort();
  }
  const { outputs: listed, writers } = outputs.finish();
  report.outputs = listed;
  for (const [path, writer] of writers) host.unfinished.set(path, writer);
  for (const pass of report.passes) {
    const { ref } = pass.input ?? {};
    const made = ref?.kind === 'output' && ref.run === job.run && listed.find(({ name }) => name === ref.name);
    if (made !== false) pass.input = made?.info.kind === 'picture' ? { ref: made.ref, info: made.info } : undefined;
  }
}

/** For jobs that look at one launch of each pass. */
async function runFirst(context: JobContext, job: Job, perform: Perform, divided: Divided): Promise<void> {
  const { division } = divided;
  const loops = division.loops.map((loop) => {
    return { axis: loop.axis, first: loop.isNarrowed ? loop.first + loop.count - 1 : loop.first, count: 1 };
  });
  const [unit] = unitsOf({ ...division, loops, carried: undefined });
  await perform(context, { ...job, request: requestOf(divided, unit!) });
  const { reporter } = context;
  reporter.report.unit = positionOf(division, unit!.at);
  if (job.kind === 'plan' || countUnits(division) === 1) return;
  const taker = job.kind === 'simulate' ? 'Races and uninitialised reads were looked for in' : 'This is of';
  const message = `${taker} ${showUnit(division, unit!)} alone. The input is ${showExtent(division.shape)}.`;
  reporter.tell([note('unit-taken', { message })]);
}

/** A report speaks of the input as the request names it, or of the one unit that was run, whatever the region. */
async function nameInput(context: JobContext, { input: ref, region }: RunRequest, isSplit: boolean): Promise<void> {
  const { report } = context.reporter;
  const described = async (each: PictureRef) => ({ ref: each, info: await context.pictures.open(each) });
  const own = report.input?.ref;
  const unit = own && region ? { ...own, part: { ...own.part, rect: ref!.part?.rect } } : own;
  for (const pass of report.passes)
    if (unit && pass.input?.ref === own) pass.input = await described(isSplit ? ref! : unit);
  report.input = await described(ref!);
}

async function runDivided(context: JobContext, job: Job, perform: Perform, divided: Divided): Promise<void> {
  checkDestinations(job, divided);
  const { division, reducer } = divided;
  const isSplit = division.tiles !== undefined || keptLoops(division).length > 0 || reducer !== undefined;
  await (isSplit ? runAll : runUpTo)(context, job, perform, divided);
  await nameInput(context, job.request, isSplit);
  const taken = division.loops.filter(({ isNarrowed }) => isNarrowed);
  const at = Object.fromEntries(taken.map(({ axis, first, count }) => [axis, first + count - 1]));
  if (job.request.at) context.reporter.report.unit = positionOf(division, at);
}

function runnerOf({ kind }: Job, { division }: Divided): typeof runDivided {
  if (kind === 'run' || kind === 'check') return runDivided;
  // A trace shows what `previous(…)` really holds there.
  const catchesUp = kind === 'trace' && division.carried && !keptLoops(division).length && !division.tiles;
  return catchesUp ? runUpTo : runFirst;
}

export async function performWhole(context: JobContext, job: Job, perform: Perform): Promise<unknown> {
  const { input: ref, device } = job.request;
  if (!ref || ref.kind === 'frame') return perform(context, job);
  const inputs = new Inputs(context.host.store, context.pictures, job.run, job.request);
  // The window needs the report of a build that crashes to be whole.
  if (job.kind === 'run' && !job.request.preview && context.host.devices.areUnopened)
    await headStart(context, inputs, job.request);
  // The driver starts while the file is opened. The job itself tells of either's failure.
  const [opened, chosen] = await Promise.allSettled([inputs.open(ref), context.host.devices.choose(device)]);
  if (opened.status === 'rejected' || chosen.status === 'rejected') return perform(context, job);
  const { file } = opened.value;
  try {
    const divided = await divide(context, job, opened.value);
    return await (divided ? runnerOf(job, divided)(context, job, perform, divided) : perform(context, job));
  } finally {
    const { reporter } = context;
    reporter.tell(file?.findings ?? []);
    for (const path of file?.files ?? []) inputs.noteRead(path);
    // The input keeps its stamp from before it was opened, which tells of a change meanwhile.
    for (const { path, stamp } of reporter.report.reads) inputs.noteRead(path, stamp);
    reporter.report.reads = inputs.reads;
  }
}
