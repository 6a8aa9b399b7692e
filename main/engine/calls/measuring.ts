/** `profile` and `tune` as programs call them. Both give what a JSON report holds. */
import { resolve } from 'node:path';
import * as z from 'zod';
import { Failure } from '../../../common/findings/failure.js';
import { baselineSchema } from '../../../common/profile/baseline.js';
import { profileOptionsSchema, type ProfileOptions } from '../../../common/profile/profile.js';
import type { Study } from '../../../common/study.js';
import type { RunRequest } from '../../../common/run/request.js';
import { tuneOptionsSchema, type TuneOptions } from '../../../common/tune/tune.js';
import { parseBaseline, reportObject } from '../../export/report/index.js';
import type { DeviceManager } from '../device-manager.js';
import { checkReportPaths, wantsPreviews, withBestProfiled, writeReports } from '../reports.js';
import { readText } from '../text-files.js';
import { callOptionsSchema, type CallOptions } from './options.js';

type Report = ReturnType<typeof reportObject>;
type Having<Key extends keyof Report> = Report & { [Each in Key]: NonNullable<Report[Each]> };

export type ProfileOutcome = Having<'device' | 'profile'> & { timing: NonNullable<Report['timing']> };
export type TuneOutcome = Having<'device' | 'tuning'>;

interface Reporting {
  /** A report to write: `.html`, `.json`, `.csv` or `.trace.json`. */
  report?: string;
}

export interface ProfileCallOptions extends CallOptions, Reporting, Omit<ProfileOptions, 'baseline' | 'previews'> {
  /** An earlier profile, or the path of its JSON report. */
  baseline?: ProfileOutcome | string;
}

export interface TuneCallOptions extends CallOptions, Reporting, TuneOptions {}

const pathSchema = z.string().transform((path) => resolve(path));
const reportingSchema = callOptionsSchema.extend({ report: pathSchema.optional() });

export const profileCallSchema = reportingSchema
  .extend({
    ...profileOptionsSchema.omit({ previews: true }).shape,
    baseline: z.union([pathSchema, baselineSchema]).optional(),
  })
  .refine(({ maxSlowdown, baseline }) => maxSlowdown === undefined || baseline, 'maxSlowdown needs a baseline');

export const tuneCallSchema = reportingSchema.extend(tuneOptionsSchema.shape);

async function outcomeOf(study: Study, paths: string[], baseline?: string): Promise<Report> {
  const { failures } = await writeReports(study, paths, baseline);
  if (failures.length) throw new Failure(failures);
  return reportObject(study);
}

export async function profileCall(
  manager: DeviceManager,
  request: RunRequest,
  { report, baseline: earlier, ...options }: z.output<typeof profileCallSchema>,
) {
  const paths = report ? [report] : [];
  const file = typeof earlier === 'string' ? earlier : undefined;
  checkReportPaths(paths, request, file);
  const baseline = typeof earlier === 'string' ? parseBaseline(await readText(earlier), earlier) : earlier;
  const asked = profileOptionsSchema.strip().parse({ ...options, baseline, previews: wantsPreviews(paths) });
  const profiled = await manager.profile(request, asked);
  if (!profiled.profile) throw new Failure(profiled.findings);
  return (await outcomeOf(profiled, paths, file)) as ProfileOutcome;
}

export async function tuneCall(manager: DeviceManager, request: RunRequest, options: z.output<typeof tuneCallSchema>) {
  const paths = options.report ? [options.report] : [];
  checkReportPaths(paths, request);
  const tuned = await manager.tune(request, tuneOptionsSchema.strip().parse(options));
  if (!tuned.tuning) throw new Failure(tuned.findings);
  const study = options.report ? await withBestProfiled(manager, tuned, wantsPreviews(paths)) : tuned;
  return (await outcomeOf(study, paths)) as TuneOutcome;
}
