/** Run, which launches only what a change has made necessary, and Plan, which launches nothing. */
import type { Job } from '../../../../common/run/host-protocol.js';
import { runWatched } from '../../inspect/watched-run.js';
import type { JobContext } from '../../pipeline/job-context.js';

export const run = (context: JobContext, { request, options }: Job) =>
  runWatched(context, request, { ...options, reuses: true });

export const plan = (context: JobContext, { request }: Job) => context.takeThrough(request);
