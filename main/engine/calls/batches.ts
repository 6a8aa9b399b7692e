/** A batch as programs call it. */
import * as z from 'zod';
import { Failure } from '../../../common/findings/failure.js';
import { batchRequestSchema, settledOf } from '../../../common/run/batch.js';
import type { BatchObserver, BatchReport, BatchRequest, Destination } from '../../../common/run/batch.js';
import { runBatch } from '../batch/batch.js';
import type { DeviceManager } from '../device-manager.js';
import { batchRequestOf } from '../target.js';
import { callOptionsSchema, validated, type CallOptions, type Target } from './options.js';
import { overridesOf, readTargetOf } from './request.js';

export interface BatchCallOptions
  extends
    Omit<CallOptions, 'page'>,
    Pick<BatchRequest, 'page' | 'resume' | 'overwrite' | 'watch' | 'shard'>,
    BatchObserver {
  /** Patterns such as `out/{name}.tif`, and `.csv` files that gather a table. A bare path takes the result. */
  outputs?: string | (string | Destination)[];
}

const { page, resume, overwrite, watch, shard, outputs } = batchRequestSchema.shape;
const pathSchema = z.string().min(1);
const destinationSchema = z.union([pathSchema.transform((path) => ({ path })), outputs.element]);
const listOf = <T>(each: z.ZodType<T>) => z.union([each.transform((one) => [one]), z.array(each)]);
const callback = <T>() => z.custom<T>((value) => typeof value === 'function', 'It must be a function').optional();

const batchCallSchema = callOptionsSchema.extend({
  ...{ page, resume, overwrite, watch, shard },
  outputs: listOf<Destination>(destinationSchema).default([]),
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: callback<BatchObserver['onProgress']>(),
  onFailure: callback<BatchObserver['onFailure']>(),
  onPrinted: callback<BatchObserver['onPrinted']>(),
});

export async function batchCall(
  manager: DeviceManager,
  target: Target,
  givenInputs: string | string[],
  given: BatchCallOptions,
): Promise<BatchReport> {
  const folder = process.cwd();
  const inputs = validated(listOf(pathSchema), givenInputs, 'inputs');
  const options = validated(batchCallSchema, given);
  const { page, outputs, resume, overwrite, watch, shard } = options;
  const overrides = { ...overridesOf({ ...options, page: undefined }), page };
  const request = batchRequestOf(await readTargetOf(target, folder), inputs, overrides, folder);
  const report = await runBatch(manager, { ...request, outputs, resume, overwrite, watch, shard }, options);
  if (!report.ok && !report.cancelled && !settledOf(report)) throw new Failure(report.findings);
  return report;
}
