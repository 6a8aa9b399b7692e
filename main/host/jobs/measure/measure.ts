/** The job of the profiler and the tuner: a run, and then its launches again and again. */
import { groupLimitOf } from '../../../../common/plan/group-size.js';
import { fail } from '../../../../common/findings/failure.js';
import { arraysOf, differenceOf, largestOf, shapeOf, type Difference } from '../../../../common/profile/difference.js';
import type {
  Freedom,
  MeasuredReport,
  MeasureJob,
  MeasureOptions,
  Measurement,
  Times,
} from '../../../../common/profile/measurement.js';
import { sum, summarise } from '../../../../common/profile/statistics.js';
import { arithmeticOf } from '../../../../common/source/analysis/operations.js';
import { isExpression } from '../../../../common/source/syntax/tree.js';
import { runWatched } from '../../inspect/watched-run.js';
import type { JobContext } from '../../pipeline/job-context.js';
import { asBytes } from '../../pixels/samples.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import type { HostStore, Stored } from '../../store.js';
import { fetchFinals } from './finals.js';
import { fullProfile } from './full-profile.js';
import { profileLines } from './line-profile.js';
import { previewsOf } from './previews.js';
import { withResizedInput } from './resized-input.js';
import { replayOf, Rounds } from './rounds.js';

const computesFloats = ({ source, kernel }: ReadyPass): boolean =>
  !!source.syntax.reaches.get(kernel.name)?.nodes.some((node) => isExpression(node) && arithmeticOf(node)?.floating);

const freedomOf = (pass: ReadyPass): Freedom => ({
  name: pass.reporter.report.name,
  fixedLocalSize: pass.compiled.compileWorkGroupSize !== undefined,
  groupLimit: groupLimitOf(pass),
  preferredMultiple: pass.compiled.preferredWorkGroupSizeMultiple,
  requirements: pass.directives.require.map(({ text }) => text),
  computesFloats: computesFloats(pass),
  computesDoubles: !!pass.kernel.usesDouble,
});

const isIdentical = (a: Stored | undefined, b: Stored): boolean =>
  a !== undefined &&
  shapeOf(a) === shapeOf(b) &&
  arraysOf(a).every((values, i) => Buffer.compare(asBytes(values), asBytes(arraysOf(b)[i]!)) === 0);

async function compared(
  store: HostStore,
  outputs: Map<string, Stored>,
  { held, tolerance }: NonNullable<MeasureOptions['reference']>,
): Promise<Pick<Measurement, 'difference' | 'mismatch'>> {
  const [differences, mismatches]: [Difference[], Difference[]] = [[], []];
  for (const [name, ref] of held) {
    const [got, want] = [outputs.get(name), await store.get(ref)];
    if (isIdentical(got, want)) continue;
    differences.push(differenceOf(name, got, want));
    mismatches.push(differenceOf(name, got, want, tolerance ?? 'usual'));
  }
  return { difference: largestOf(differences), mismatch: largestOf(mismatches.filter(({ size }) => size > 0)) };
}

async function timePasses(rounds: Rounds, options: MeasureOptions): Promise<Times> {
  const { rounds: sampled, warmUps, settled, periods } = await rounds.sample(options.seconds, options);
  const { clockScale } = rounds;
  const passes = rounds.replays.map(({ pass: { reporter, plan } }, i) => {
    const samples = sampled.map((round) => round[i]! * clockScale);
    const { global, local } = plan.launch;
    const { name, kernel, slices = 1, repeats: launches = slices } = reporter.report;
    return { name, kernel, kernelMs: summarise(samples), samples, launches, global, local };
  });
  const samples = sampled.map((round) => sum(round) * clockScale);
  const periodMs = summarise(periods).median * clockScale;
  return { kernelMs: summarise(samples), samples, passes, sampling: { warmUps, settled, clockScale, periodMs } };
}

async function measurePasses(passes: ReadyPass[], options: MeasureOptions): Promise<Measurement> {
  const [first] = passes;
  if (!first) fail('nothing-to-time', { message: 'No pass runs, so there is nothing to time.', fix: 'Switch one on.' });
  const reporter = first.reporter.whole;
  reporter.enter('preparing');
  const { owner, outputs } = await fetchFinals(passes);
  const { extensions, imageFormats, ...device } = first.device;
  const changes = options.reference && (await compared(reporter.store, outputs, options.reference));
  const facts = { device, finals: [...outputs.keys()], freedoms: passes.map(freedomOf), ...changes };
  if (changes?.mismatch && !options.reference?.timesAnyway) return facts;

  const replays = [];
  for (const pass of passes) replays.push(await replayOf(pass));
  const rounds = new Rounds(replays);
  const times = await timePasses(rounds, options);
  const full = { replays: replays.slice(owner), outputs };
  const profiled = options.full ? await fullProfile(rounds, times, full) : {};
  reporter.enter('preparing');
  if (!options.previews) return { ...facts, times, ...profiled };
  const includes = new Map(passes.flatMap(({ source }) => source.includes.map((each) => [each.file, each] as const)));
  return {
    ...facts,
    times,
    ...profiled,
    previews: await previewsOf(reporter, first.run.request),
    includes: [...includes.values()],
  };
}

export async function measure(context: JobContext, job: MeasureJob): Promise<void> {
  if (job.count) {
    const counted = await profileLines(context, job.request, job.count);
    (context.reporter.report as MeasuredReport).counted = counted;
    return;
  }
  const options = job.measure!;
  const request = options.size ? await withResizedInput(job.request, options.size, context.host.store) : job.request;
  const passes = await runWatched(context, request);
  const report: MeasuredReport = context.reporter.report;
  if (passes) report.measurement = await measurePasses(passes, options);
}
