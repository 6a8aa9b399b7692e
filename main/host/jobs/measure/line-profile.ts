/** Takes a request that has been timed through its passes once more, with counting kernels in place of its own. */
import { adviseOnLines } from '../../../../common/lines/advice.js';
import { MEMORY_MODELS, usualModelOf } from '../../../../common/lines/memory-models.js';
import { demandsOf, rooflinePointOf } from '../../../../common/lines/roofline.js';
import { linesOf, rowsOf, sourceLinesOf } from '../../../../common/lines/rows.js';
import { isMinor } from '../../../../common/profile/advice.js';
import type { LineProfile, Listing } from '../../../../common/profile/lines.js';
import type { CountOptions } from '../../../../common/profile/measurement.js';
import type { RunRequest } from '../../../../common/run/request.js';
import type { JobContext } from '../../pipeline/job-context.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { countPasses, type PassCounts } from './count-pass.js';
import { digestOf, fetchFinals } from './finals.js';
import { startListing } from './listing.js';
import { measurePeakOperations } from './peak-operations.js';

export async function profileLines(
  context: JobContext,
  request: RunRequest,
  options: CountOptions,
): Promise<LineProfile | undefined> {
  const { profile, timing, device } = options;
  const modelName = options.model ?? usualModelOf(device);
  const model = MEMORY_MODELS[modelName];
  const counted = new Map<ReadyPass, PassCounts>();
  const listings = new Map<ReadyPass, ReturnType<typeof startListing>>();
  const run = await context.takeThrough(request, async (together) => {
    if (options.listing) for (const pass of together) listings.set(pass, startListing(pass));
    for (const [i, counts] of (await countPasses(together, model)).entries()) counted.set(together[i]!, counts);
  });
  const passes = [...counted.keys()];
  if (!run || !passes[0]) return undefined;

  // Nothing else may run while the peak is measured.
  const listingOf = new Map<ReadyPass, Listing | undefined>();
  for (const [pass, finish] of listings) listingOf.set(pass, await finish());
  const digest = digestOf((await fetchFinals(passes)).outputs.values());
  const peaks = {
    gigaOperationsPerSecond: await measurePeakOperations(passes[0], profile.sampling.clockScale),
    gigabytesPerSecond: profile.copy.gigabytesPerSecond,
  };
  const result: LineProfile = { lines: [], counting: { model: modelName, peaks, passes: [], digest } };
  for (const [pass, { counts, ...sampled }] of counted) {
    const { name, kernel } = pass.reporter.report;
    const timed = profile.passes.find((each) => each.name === name);
    if (!timed) continue;
    const lines = linesOf(counts, model.lanes);
    const demands = demandsOf(lines, pass.plan);
    const point = rooflinePointOf(lines, demands, timed, peaks);
    const listing = listingOf.get(pass);
    const source = sourceLinesOf(pass.source, counts[0]!.kernel.reach);
    result.lines.push(...rowsOf(lines, name, model.lanes));
    result.counting.passes.push({ name, kernel, source, ...point, ...sampled, listing });
    if (!isMinor(timed, timing)) pass.reporter.tell(adviseOnLines({ lines, demands, point, timed, model }));
  }
  return result;
}
