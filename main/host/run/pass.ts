/** Launches one prepared pass in the way that the job asks for, and looks at what came out. */
import type { Finding } from '../../../common/findings/finding.js';
import { memoryOf } from '../../../common/plan/plan.js';
import { checkAllCoverage, checkSuspectCoverage } from '../check/coverage.js';
import { findFaults } from '../check/faults.js';
import { checkOutputs } from '../check/outputs.js';
import { limitPrinting, probePass } from '../check/probe.js';
import { simulatePass } from '../check/simulation.js';
import { RESULT_BYTES } from '../store.js';
import { launchPass, readOutputs, type Launched, type Variation } from './launch.js';
import type { Placement } from './placement.js';
import type { PreparedPass } from './prepare.js';
import { publish, resultsOf, runOf, type PassRun, type Result } from './results.js';
import { causesOf, findLastRun } from './reuse.js';

const MISFIT_LAUNCH = new Set(['launch-dimensions', 'stray-offset']);

/** Where the launch is known to be at fault, the unwritten pixels are that finding's, not one more. */
function tellCoverage({ work }: PreparedPass, findings: Finding[]): void {
  const misfit = work.report.findings.find(({ code, pass }) => MISFIT_LAUNCH.has(code) && pass === work.place.pass);
  const [unwritten] = findings.filter(({ code }) => code === 'launch-leaves-output' || code === 'output-never-written');
  if (misfit && unwritten) misfit.pixels = unwritten.pixels;
  work.tell(findings.filter((finding) => !misfit || finding !== unwritten));
}

/** Keeps a pass's outputs in the host, and says what looks wrong in them. */
async function inspect(
  pass: PreparedPass,
  placement: Placement,
  read?: Launched['outputs'],
  variation?: Variation,
): Promise<Result[]> {
  const { work } = pass;
  const outputs = read ?? (await readOutputs(pass, placement));
  // Detectors launch it again over other fills, which later passes and frames must not see.
  const undoings = [...outputs].map(([name, { bytes }]) => placement.of(name).checkpoint(bytes));
  const all = resultsOf(pass, { outputs });
  for (const { name, stored } of all) work.keep(name, stored);
  const results = all.filter(({ memory }) => memory.bytes > 0);
  const coverage = await (work.job.kind === 'check'
    ? checkAllCoverage(pass, results, variation)
    : checkSuspectCoverage(pass, results));
  tellCoverage(pass, coverage);
  const explained = new Set(coverage.filter(({ severity }) => severity !== 'note').map(({ argument }) => argument));
  work.tell(await checkOutputs(pass, results, explained));
  await Promise.all(undoings.map((undo) => undo()));
  return all;
}

/** Gives the pass's outputs, which are fetched and inspected when first asked for. */
export type Inspection = () => Promise<Result[]>;

/** A launch that the user has sized may miss part of the output, which only a look at it shows. */
function isLookedAt({ work: { job }, report, plan }: PreparedPass): boolean {
  const isSizedByUser = plan.launch.written.global.origin === 'stated';
  return isSizedByUser || report.name === job.request.focus || job.kind === 'check' || !!job.options?.expect;
}

/** The window shows only the newest result, whereas a program may still want the one before. */
function replacesLargeView({ work: { job }, plan }: PreparedPass): boolean {
  const bytes = plan.outputs.reduce((sum, { argument }) => sum + memoryOf(plan, argument)!.memory.bytes, 0);
  return job.request.preview === true && job.request.input?.kind !== 'output' && bytes > RESULT_BYTES;
}

/** The last result stays on show while the kernel runs, and goes just before the new one is read. */
async function launchInPlace(pass: PreparedPass, variation: Variation | undefined): Promise<Launched> {
  const launched = await launchPass(pass, { ...variation, unread: true });
  pass.work.store.makeRoomFor(pass.work.job.run);
  return { ...launched, outputs: await readOutputs(pass, launched.placement) };
}

/**
 * A pass that nobody looks at leaves its outputs on the device. One whose outputs still hold is passed over, except
 * for the last, so that Run always runs something.
 */
export async function runPass(pass: PreparedPass, isLast: boolean): Promise<Inspection | undefined> {
  const { work, bench, report } = pass;
  if (work.job.kind === 'simulate') {
    await simulatePass(pass);
    return undefined;
  }
  const standIn = work.job.kind === 'check' ? await findFaults(pass) : undefined;
  if (!standIn) await probePass(pass);
  const variation = standIn ?? (await limitPrinting(pass));
  const isShown = isLast || isLookedAt(pass);
  const causes = await causesOf(pass);
  let run: PassRun | undefined = causes && !isLast ? findLastRun(pass, causes) : undefined;
  let launched: Launched | undefined;
  if (run) {
    bench.retain(report.name);
    report.reused = true;
  } else {
    launched = await (isLast && replacesLargeView(pass)
      ? launchInPlace(pass, variation)
      : launchPass(pass, { ...variation, unread: !isShown }));
    run = runOf(pass, launched);
    if (causes) bench.lastRuns.set(report.name, { ...run, causes });
  }
  publish(pass, run);
  const { placement } = run;
  if (!isShown) return () => inspect(pass, placement);
  const results = await inspect(pass, placement, launched?.outputs, variation);
  return () => Promise.resolve(results);
}
