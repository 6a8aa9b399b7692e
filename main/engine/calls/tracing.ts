/** `trace` as programs call it. */
import type * as z from 'zod';
import { Failure } from '../../../common/findings/failure.js';
import type { Finding } from '../../../common/findings/finding.js';
import type { RunRequest } from '../../../common/run/request.js';
import { traceOptionsSchema, type Trace, type TraceOptions } from '../../../common/trace/trace.js';
import type { DeviceManager } from '../device-manager.js';
import { callOptionsSchema, type CallOptions } from './options.js';

/** Here `slice` picks a part of the input, as in every call. */
const ownSchema = traceOptionsSchema.omit({ slice: true });

export interface TraceCallOptions extends CallOptions, Omit<TraceOptions, 'slice'> {}

export interface TraceOutcome {
  trace: Trace;
  /** What the work-item does wrong is among them, and is no rejection. */
  findings: Finding[];
}

export const traceCallSchema = callOptionsSchema
  .extend(ownSchema.shape)
  .refine(({ at, workItem }) => at ?? workItem, 'They must have at or workItem');

export async function traceCall(
  manager: DeviceManager,
  request: RunRequest,
  options: z.output<typeof traceCallSchema>,
): Promise<TraceOutcome> {
  const { trace, findings } = await manager.trace(request, ownSchema.strip().parse(options));
  if (!trace) throw new Failure(findings);
  return { trace, findings };
}
