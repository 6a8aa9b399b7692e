/** The one path from a request to its results: build, plan, check, launch, and look at what came out. */
import { Failure, findingsOf } from '../../../common/findings/failure.js';
import { hasErrors } from '../../../common/findings/finding.js';
import type { Rect } from '../../../common/picture.js';
import type { PictureSource } from '../../../common/plan/plan.js';
import type { PictureRef } from '../../../common/references.js';
import type { JobReply } from '../../../common/run/host-protocol.js';
import { DriverError } from '../../opencl/index.js';
import { checkRegion } from '../pixels/crop.js';
import { measure } from '../profile/measure.js';
import { withResizedInput } from '../profile/resized-input.js';
import { record } from '../record/record.js';
import { describePicture, type FileRef } from '../store.js';
import type { Benches } from './bench.js';
import { Steps } from './steps.js';
import type { Work } from './work.js';

async function openInput(work: Work, ref: PictureRef, region?: Rect): Promise<PictureSource> {
  const info = describePicture(await work.store.picture(ref));
  work.report.input = { ref, info };
  if (ref.kind === 'file') work.noteRead(ref.path, info.stamp);
  const reference = work.job.options?.expect?.picture;
  if (reference?.kind === 'file') work.noteRead(reference.path);
  if (region) checkRegion(info, region);
  const { width, height } = region ?? info;
  return { ref, region, pixelSize: info.pixelSize, shape: { width, height, channels: info.channels, type: info.type } };
}

/** Gives the steps if all of them have run. */
async function runSteps(work: Work, benches: Benches): Promise<Steps | undefined> {
  const { kind, request } = work.job;
  const input = request.input && (await openInput(work, request.input, request.region));
  const bench = await benches.choose(request.device);
  work.report.device = { index: bench.device.index, name: bench.device.name };
  if (kind !== 'plan') work.position = bench.sequence.advance(request);
  const steps = new Steps(work, bench, input);
  await steps.run();
  if (kind === 'plan' || hasErrors(work.report.findings)) return undefined;
  benches.sweep();
  return steps;
}

/** Adds to the report what the job wants to know of its launches, beside their results. */
async function study(work: Work, { ran }: Steps): Promise<void> {
  const { job, report } = work;
  const passes = ran.map(({ pass }) => pass);
  if (job.kind === 'measure' && job.measure) report.measurement = await measure(work, passes, job.measure);
  if (job.record) Object.assign(report, { recording: await record(work, ran) });
}

/** A projection up to some page takes every page before it, however the user came to that page. */
async function runFromFirstPage(work: Work, benches: Benches, input: FileRef): Promise<void> {
  for (let page = 0; page < (input.page ?? 0); page++) {
    const request = { ...work.job.request, input: { ...input, page } };
    const earlier = work.again({ kind: 'run', options: undefined, request });
    if (!(await runSteps(earlier, benches))) throw new Failure(earlier.report.findings);
  }
  const last = work.again({});
  const steps = await runSteps(last, benches);
  if (steps) await study(last, steps);
  Object.assign(work.report, last.report);
}

async function runJob(work: Work, benches: Benches): Promise<void> {
  const { job } = work;
  if (job.measure?.size) job.request = await withResizedInput(job.request, job.measure.size, work.store);
  const steps = await runSteps(work, benches);
  if (!steps) return;
  const { input } = job.request;
  const lacksPages = steps.carriesOver && input?.kind === 'file' && work.position.index < (input.page ?? 0);
  await (lacksPages ? runFromFirstPage(work, benches, input) : study(work, steps));
}

export async function perform(work: Work, benches: Benches): Promise<JobReply> {
  const started = performance.now();
  const { report } = work;
  let ruined = false;
  try {
    await runJob(work, benches);
  } catch (thrown) {
    work.tell(findingsOf(thrown));
    ruined = thrown instanceof DriverError && thrown.contextLost;
  }
  work.store.finish(work.job.run, !hasErrors(report.findings));
  const times = report.passes.flatMap(({ kernelMs }) => kernelMs ?? []);
  const kernelMs = times.reduce((a, b) => a + b, 0);
  if (times.length)
    report.timing = {
      kernelMs: { median: kernelMs, min: kernelMs },
      buildMs: work.buildMs,
      totalMs: performance.now() - started,
    };
  report.ok = !hasErrors(report.findings);
  return { report, printed: work.printing.finish(), ruined };
}
