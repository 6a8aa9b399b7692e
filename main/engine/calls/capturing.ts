/** What a program passes to `capture` and `replay`, and what it gets. */
import * as z from 'zod';
import { filtersSchema, type Capture } from '../../../common/capture/format/schema.js';
import type { LaunchSummary } from '../../../common/capture/views/calls.js';
import type { Finding } from '../../../common/findings/finding.js';
import { runRequestSchema } from '../../../common/run/request.js';
import { examine } from '../capture/examine.js';
import { readCapture } from '../capture/folder.js';
import { checkLaunches, replay, type Replay, type ReplayOptions } from '../capture/launches.js';
import type { ProgramOptions } from '../capture/program.js';
import { DEFAULT_FILTERS, record } from '../capture/record.js';
import { checkCaptureReports, writeCaptureReport } from '../capture/reports.js';
import type { DeviceManager } from '../device-manager.js';
import { failingOf } from '../verdict.js';

export interface CaptureCallOptions extends ProgramOptions, Partial<Capture['filters']> {
  /** It is created if need be. */
  folder: string;
  /** Replaces a capture that is there. */
  overwrite?: boolean;
  /** Also runs every kernel detector on each distinct launch. */
  check?: boolean;
  /** Paths that end in .html or .trace.json. */
  reports?: string[];
}

export interface CaptureOutcome {
  /** No finding is an error; with `check`, nor a warning. */
  ok: boolean;
  ending: Capture['ending'];
  launches: LaunchSummary[];
  findings: Finding[];
}

export interface ReplayCallOptions extends Omit<ReplayOptions, 'device'> {
  device?: string | number;
}

export interface ReplayOutcome extends Replay {
  /** Every launch is identical, or within the tolerance. */
  ok: boolean;
}

const { timeoutSeconds } = runRequestSchema.shape;

export const commandSchema = z.array(z.string(), 'It must be a list: the program, and then its arguments').min(1);

export const captureCallSchema = filtersSchema.partial().extend({
  folder: z.string().min(1),
  overwrite: z.boolean().optional(),
  check: z.boolean().optional(),
  reports: z.array(z.string()).optional(),
  cwd: z.string().optional(),
  env: z.custom<NodeJS.ProcessEnv>((value) => typeof value === 'object' && value !== null).optional(),
  timeoutSeconds,
  signal: z.instanceof(AbortSignal).optional(),
  output: z
    .union([z.enum(['stdout', 'stderr']), z.custom<(text: string) => void>((value) => typeof value === 'function')])
    .optional(),
});

export const replayCallSchema = filtersSchema.pick({ kernels: true, launches: true }).extend({
  device: z.union([z.string(), z.number().transform(String)]).optional(),
  tolerance: z.number().nonnegative().optional(),
  timeoutSeconds,
});

/** Its paths are absolute. */
export async function captureCall(
  manager: DeviceManager,
  command: string[],
  options: CaptureCallOptions,
): Promise<CaptureOutcome> {
  const { folder, check, reports = [], kernels, launches: numbers } = options;
  const { launchBytes = DEFAULT_FILTERS.launchBytes, totalBytes = DEFAULT_FILTERS.totalBytes } = options;
  checkCaptureReports(reports);
  const capture = await record(command, folder, {
    ...options,
    filters: { kernels, launches: numbers, launchBytes, totalBytes },
    guardsReads: check,
  });
  const { launches, findings } = examine(folder, capture);
  if (check) findings.push(...(await checkLaunches(manager, folder, capture)));
  for (const path of reports) await writeCaptureReport(path, folder, capture, findings);
  return { ok: !failingOf(findings, { isCheck: check }).length, ending: capture.ending, launches, findings };
}

export async function replayCall(
  manager: DeviceManager,
  folder: string,
  options: ReplayOptions,
): Promise<ReplayOutcome> {
  const replayed = await replay(manager, folder, await readCapture(folder), options);
  return { ok: !failingOf(replayed.findings, {}).length, ...replayed };
}
