/** A run whose report also has what it takes to write it out as a program. */
import type { Job } from '../../../../common/run/host-protocol.js';
import { runWatched } from '../../inspect/watched-run.js';
import type { JobContext } from '../../pipeline/job-context.js';
import { record } from './record.js';

export async function exportRun(context: JobContext, { request }: Job): Promise<void> {
  const passes = await runWatched(context, request);
  const { report } = context.reporter;
  if (passes) Object.assign(report, { recording: await record(report, passes) });
}
