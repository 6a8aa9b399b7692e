/** Check on the real device: each pass's self-reporting copy is launched first, and every output is looked at. */
import type { Job } from '../../../../common/run/host-protocol.js';
import { checkAllCoverage } from '../../inspect/coverage.js';
import { runWatched } from '../../inspect/watched-run.js';
import type { JobContext } from '../../pipeline/job-context.js';
import { findFaults } from './faults.js';

export const check = (context: JobContext, { request, options }: Job) =>
  runWatched(context, request, { ...options, standIns: findFaults, coverage: checkAllCoverage });
