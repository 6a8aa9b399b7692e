/** `profile` and `tune` as programs call them. Both give what a JSON report holds. */
import { Failure } from '../../../common/findings/failure.js';
import { profileOptionsSchema, type ProfileOptions } from '../../../common/profile/profile.js';
import type { Study } from '../../../common/profile/study.js';
import { isProjectPath } from '../../../common/project/schema.js';
import type { RunRequest } from '../../../common/run/request.js';
import { tuneOptionsSchema, type TuneOptions } from '../../../common/tune/tune.js';
import { parseBaseline, reportObject } from '../../export/report/index.js';
import type { DeviceManager } from '../device-manager.js';
import { checkReportPaths, wantsPreviews, writeReports } from '../reports.js';
import { readText } from '../text-files.js';
import { validated, type CallOptions, type Target } from './request.js';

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

function reportPathsOf(target: Target, request: RunRequest, { report }: Reporting): string[] {
  const paths = report === undefined ? [] : [report];
  checkReportPaths(paths, request, typeof target === 'string' && isProjectPath(target) ? [target] : []);
  return paths;
}

async function outcomeOf(manager: DeviceManager, given: Study, paths: string[]): Promise<Report> {
  const { study, failures } = await writeReports(manager, given, paths);
  if (failures.length) throw new Failure(failures);
  return reportObject(study);
}

export async function profileCall(
  manager: DeviceManager,
  target: Target,
  request: RunRequest,
  options: ProfileCallOptions,
) {
  const paths = reportPathsOf(target, request, options);
  const { baseline: earlier } = options;
  const baseline = typeof earlier === 'string' ? parseBaseline(await readText(earlier), earlier) : earlier;
  const asked = validated(profileOptionsSchema.strip(), { ...options, baseline, previews: wantsPreviews(paths) });
  const profiled = await manager.profile(request, asked);
  if (!profiled.profile) throw new Failure(profiled.findings);
  return (await outcomeOf(manager, { request, profiled }, paths)) as ProfileOutcome;
}

export async function tuneCall(manager: DeviceManager, target: Target, request: RunRequest, options: TuneCallOptions) {
  const paths = reportPathsOf(target, request, options);
  const tuned = await manager.tune(request, validated(tuneOptionsSchema.strip(), options));
  if (!tuned.tuning) throw new Failure(tuned.findings);
  return (await outcomeOf(manager, { request, tuned }, paths)) as TuneOutcome;
}
