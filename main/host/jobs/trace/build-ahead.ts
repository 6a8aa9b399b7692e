/**
 * PoCL's first build in a process takes most of a second to load its built-in functions. The workbench has that behind
 * it, so it builds the traced copy, which the debugger's host then finds in PoCL's cache. It launches nothing.
 */
import type { Job } from '../../../../common/run/host-protocol.js';
import type { TraceJob } from '../../../../common/trace/trace.js';
import { isPocl } from '../../../opencl/choose-device.js';
import { buildCopy } from '../../inspect/variant.js';
import type { JobContext } from '../../pipeline/job-context.js';
import { findTracedLaunch } from './traced-launch.js';
import { Tape } from './tape.js';

/** A longer copy would keep the workbench from the user's next edit, and gains little. */
const MOST_CHARACTERS = 40_000;

export async function buildAhead(context: JobContext, { request, options }: Job): Promise<void> {
  if (!isPocl((await context.host.devices.choose(request.device)).info)) return;
  const { trace } = options as NonNullable<TraceJob['options']>;
  const subject = await findTracedLaunch(context, request, trace, { onlyPlans: true });
  const tape = subject && new Tape(subject.pass, subject.slice, [...new Set(trace.watch)]);
  if (tape && tape.kernel.text.length <= MOST_CHARACTERS) await buildCopy(tape.slice, tape.kernel.text);
}
