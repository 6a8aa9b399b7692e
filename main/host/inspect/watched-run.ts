/** Runs a request's passes, and looks at what came out. Every job that wants real results starts with this. */
import type { Finding } from '../../../common/findings/finding.js';
import { isLone } from '../../../common/ids.js';
import { carriesOver } from '../../../common/plan/plan.js';
import { madeBy } from '../../../common/plan/slices.js';
import type { CheckOptions, RunRequest } from '../../../common/run/request.js';
import { readOutputs, type Execution, type Readbacks } from '../execute/executor.js';
import { launchTogether } from '../execute/loop.js';
import type { JobContext } from '../pipeline/job-context.js';
import { reportExecution } from '../pipeline/outputs.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import { RESULT_BYTES } from '../store.js';
import { compareAfterwards } from './afterwards.js';
import { checkSuspectCoverage } from './coverage.js';
import { checkExpectation } from './expectation.js';
import { checkOutputs } from './outputs.js';
import { limitPrinting, probePass } from './probe.js';
import { resultsOf, type Result } from './results.js';

/** How a job differs from a plain run. */
export interface Watch extends CheckOptions {
  /** A pass whose outputs still hold is passed over, except for the last, so that Run always runs something. */
  reuses?: boolean;
  /** May give, for each of the passes that run together, a copy to launch in its place. */
  standIns?: (passes: ReadyPass[]) => Promise<(ReadyPass | undefined)[]>;
  /** With this, the outputs of every pass are looked at. */
  coverage?: (pass: ReadyPass, results: Result[]) => Promise<Finding[]>;
}

/** `inspect` fetches its outputs and looks at them, when it is first called. */
interface RanPass {
  pass: ReadyPass;
  inspect(): Promise<Result[]>;
}

const MISFIT_LAUNCH = new Set(['launch-dimensions', 'stray-offset']);

/** Where the launch is known to be at fault, the unwritten pixels are that finding's, not one more. */
function tellCoverage({ reporter }: ReadyPass, findings: Finding[]): void {
  const unwritten = findings.find(({ code }) => code === 'launch-leaves-output' || code === 'output-never-written');
  const misfit = unwritten && reporter.findings.find(({ code }) => MISFIT_LAUNCH.has(code));
  if (misfit) misfit.pixels = unwritten.pixels;
  reporter.tell(findings.filter((finding) => !misfit || finding !== unwritten));
}

/** Keeps a pass's outputs in the host, and says what looks wrong in them. */
async function inspect(pass: ReadyPass, watch: Watch, { placement }: Execution, read?: Readbacks): Promise<Result[]> {
  const { reporter, plan } = pass;
  const readbacks = read ?? (await readOutputs(plan, placement));
  // Detectors launch it again over other fills, which later passes and frames must not see.
  const undoings = [...readbacks].map(([name, { bytes }]) => placement.of(name).checkpoint(bytes));
  const all = resultsOf(pass, readbacks);
  for (const { name, stored } of all) reporter.keep(name, stored);
  await compareAfterwards(pass, placement, readbacks);
  const results = all.filter(({ memory }) => memory.bytes > 0);
  const coverage = await (watch.coverage ?? checkSuspectCoverage)(pass, results);
  tellCoverage(pass, coverage);
  const explained = new Set(coverage.filter(({ severity }) => severity !== 'note').map(({ argument }) => argument));
  reporter.tell(await checkOutputs(pass, results, explained));
  await Promise.all(undoings.map((undo) => undo()));
  return all;
}

/** The window shows only the newest result, whereas a program may still want the one before. */
function replacesLargeView(pass: ReadyPass): boolean {
  const [{ request }, { plan }] = [pass.run, pass];
  const bytes = plan.outputs.reduce((sum, { argument }) => sum + madeBy(pass, argument).bytes, 0);
  return request.preview === true && request.input?.kind !== 'output' && bytes > RESULT_BYTES;
}

/** Of one pass, or of those of a loop. A pass that nobody looks at leaves its outputs on the device. */
export async function runPasses(owns: ReadyPass[], isLast: boolean, watch: Watch): Promise<RanPass[]> {
  const [{ run, id, loop, reporter }, final] = [owns[0]!, owns.at(-1)!];
  const inView = owns.find((own) => own.reporter.report.name === run.request.focus);
  const viewed = inView?.reporter.report.input?.ref;
  if (viewed && !loop) await run.inputs.get(viewed);
  const standIns = await watch.standIns?.(owns);
  const passes: ReadyPass[] = [];
  for (const [index, own] of owns.entries()) {
    if (!standIns?.some(Boolean)) await probePass(own);
    passes.push(standIns?.[index] ?? (await limitPrinting(own)));
  }
  // A launch that the user has sized may miss part of the output, which only a look at it shows.
  const isShown = (own: ReadyPass) =>
    (isLast && own === final) ||
    own === inView ||
    own.reporter.report.launch?.global.origin === 'stated' ||
    !!(watch.coverage ?? watch.expect);
  const isLarge = isLast && replacesLargeView(final);

  const recalled = watch.reuses && !isLone(id) ? await run.executor.recall(passes) : undefined;
  const last = isLast ? undefined : recalled?.last;
  const launched =
    last?.map((execution): [Execution, Readbacks?] => [execution]) ??
    (await launchTogether(run.executor, passes, (index) => ({
      read: isShown(owns[index]!) && !isLarge,
      asPlanned: watch.reuses && passes[index] === owns[index],
    })));
  recalled?.keep(launched.map(([execution]) => execution));
  // The last result stays on show while the kernel runs, and goes just before the new one is read.
  if (isLarge) reporter.whole.store.makeRoomFor(reporter.whole.run);
  for (const [index, pass] of passes.entries()) {
    if (last) pass.reporter.report.reused = true;
    reportExecution(pass, launched[index]![0]);
  }
  if (viewed && loop) await run.inputs.get(viewed);

  const ran: RanPass[] = [];
  for (const [index, own] of owns.entries()) {
    const [pass, [execution, read]] = [passes[index]!, launched[index]!];
    let results = isShown(own) ? await inspect(pass, watch, execution, read) : undefined;
    ran.push({ pass: own, inspect: async () => (results ??= await inspect(pass, watch, execution)) });
  }
  return ran;
}

async function runOnce(context: JobContext, request: RunRequest, watch: Watch): Promise<ReadyPass[] | undefined> {
  const ran: RanPass[] = [];
  const run = await context.takeThrough(
    request,
    async (passes, isLast) => void ran.push(...(await runPasses(passes, isLast, watch))),
  );
  if (!run) return undefined;
  // The result is always fetched and inspected, whichever pass made it.
  const { reporter } = context;
  const { outputs, result } = reporter.report;
  const outputNamed = (wanted?: string) => outputs.find(({ name }) => name === wanted);
  const [shown, judged] = [outputNamed(result), outputNamed(watch.expect?.output ?? result)];
  const owner = ran.find(({ pass }) => pass.reporter.report.name === judged?.pass) ?? ran.at(-1);
  const results = await owner?.inspect();
  if (shown) await run.inputs.get(shown.ref);
  if (watch.expect && owner && results) {
    reporter.enter('preparing');
    owner.pass.reporter.tell([await checkExpectation(owner.pass, results, watch.expect)]);
  }
  return reporter.hasFailed ? undefined : ran.map(({ pass }) => pass);
}

/** Gives the passes that ran, unless a finding is an error. */
export async function runWatched(
  context: JobContext,
  request: RunRequest,
  watch: Watch = {},
): Promise<ReadyPass[] | undefined> {
  const passes = await runOnce(context, request, watch);
  const { input } = request;
  const carrier = passes?.find(({ plan }) => carriesOver(plan) && !plan.slices);
  if (!carrier || input?.kind !== 'file' || carrier.run.executor.options.position.index >= (input.page ?? 0))
    return passes;
  // A projection up to some page takes every page before it, however the user came to that page.
  for (let page = 0; page < (input.page ?? 0); page++) {
    if (!(await runOnce(context, { ...request, input: { ...input, page } }, { reuses: true }))) return undefined;
  }
  return runOnce(context, request, watch);
}
