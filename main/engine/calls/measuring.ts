/** `profile` and `tune` as programs call them. Both give what a JSON report holds. */
import { resolve } from 'node:path';
import * as z from 'zod';
import { Failure } from '../../../common/findings/failure.js';
import { baselineSchema } from '../../../common/profile/baseline.js';
import { profileOptionsSchema, type ProfileOptions } from '../../../common/profile/profile.js';
import type { RunRequest } from '../../../common/run/request.js';
import { tuneOptionsSchema, type TuneOptions } from '../../../common/tune/tune.js';
import { reportObject } from '../../export/report/index.js';
import type { DeviceManager } from '../device-manager.js';
import { profileAndReport, tuneAndReport, type ReportedStudy } from '../reports.js';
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

function outcomeOf({ study, failures }: ReportedStudy, wanted: 'profile' | 'tuning'): Report {
  if (!study[wanted]) throw new Failure(study.findings);
  if (failures.length) throw new Failure(failures);
  return reportObject(study);
}

export async function profileCall(
  manager: DeviceManager,
  request: RunRequest,
  { report, baseline, ...given }: z.output<typeof profileCallSchema>,
) {
  const options = { ...profileOptionsSchema.strip().parse(given), baseline };
  const reported = await profileAndReport(manager, request, options, report ? [report] : []);
  return outcomeOf(reported, 'profile') as ProfileOutcome;
}

export async function tuneCall(manager: DeviceManager, request: RunRequest, given: z.output<typeof tuneCallSchema>) {
  const options = tuneOptionsSchema.strip().parse(given);
  const reported = await tuneAndReport(manager, request, options, given.report ? [given.report] : []);
  return outcomeOf(reported, 'tuning') as TuneOutcome;
}
