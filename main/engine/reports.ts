/** From a profile or a tuning to its report files, for the window, the command line and the library alike. */
import { attempt } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import { wantsLines, type ProfileOptions } from '../../common/profile/profile.js';
import type { Study } from '../../common/study.js';
import type { RunRequest } from '../../common/run/request.js';
import { withBest } from '../../common/tune/configuration.js';
import type { TuneOptions } from '../../common/tune/tune.js';
import { parseBaseline, reportFormatOf, reportText } from '../export/report/index.js';
import { stateOf } from '../files/stamp.js';
import type { DeviceManager } from './device-manager.js';
import type { Read } from './door/door.js';
import { doorFor, readAs } from './door/reads.js';
import { readText, writeText } from './text-files.js';
import type { TuneProgress } from './tune.js';

export interface ReportedStudy {
  study: Study;
  written: string[];
  /** Why the others were not. */
  failures: Finding[];
}

/** For before anything is timed. */
function checkPaths(paths: string[], request: RunRequest, spared?: Read[]): void {
  paths.forEach(reportFormatOf);
  doorFor({ request }, spared).admit(paths);
}

const wantsPreviews = (paths: string[]): boolean => paths.some((path) => reportFormatOf(path) === 'html');

/** A tuning as reports tell of it: with a profile of its best configuration, unless a file has changed meanwhile. */
export async function withBestProfiled(engine: DeviceManager, tuned: Study, previews: boolean): Promise<Study> {
  const { request, tuning, reads } = tuned;
  if (!tuning) return tuned;
  const best = await engine.profile(withBest(request, tuning), { previews });
  if (hasChanged(reads) || best.findings.some(({ code }) => code === 'run-stopped')) return tuned;
  const all = [...tuned.findings, ...best.findings];
  const findings = [...new Map(all.map((each) => [`${each.pass} ${each.line} ${each.message}`, each])).values()];
  return { ...tuned, ...(best.profile && best), ok: best.ok, request, findings };
}

export const hasChanged = (reads: Study['reads']): boolean =>
  reads.some(({ path, stamp }) => stateOf(path).stamp !== stamp);

/** A study that timed nothing leaves the files as they are: one of them may be the last good baseline. */
export async function writeReports(study: Study, paths: string[], spared?: Read[]): Promise<ReportedStudy> {
  const reported: ReportedStudy = { study, written: [], failures: [] };
  if (!study.timing && !study.tuning) return reported;
  const door = doorFor({ request: study.request, report: study }, spared);
  for (const path of paths) {
    const outcome = await attempt(() => door.write(path, (to) => writeText(to, reportText(study, reportFormatOf(to)))));
    if (outcome.ok) reported.written.push(path);
    else reported.failures.push(...outcome.findings);
  }
  return reported;
}

/** The baseline may be the path of a JSON report. */
export async function profileAndReport(
  engine: DeviceManager,
  request: RunRequest,
  {
    baseline: given,
    ...options
  }: Omit<ProfileOptions, 'baseline'> & { baseline?: ProfileOptions['baseline'] | string },
  paths: string[],
): Promise<ReportedStudy> {
  const spared = typeof given === 'string' ? readAs('baseline', given) : [];
  checkPaths(paths, request, spared);
  const baseline = typeof given === 'string' ? parseBaseline(await readText(given), given) : given;
  const previews = wantsPreviews(paths);
  const listing = options.listing ?? (previews && wantsLines(options));
  const study = await engine.profile(request, { ...options, baseline, previews, listing });
  return writeReports(study, paths, spared);
}

export async function tuneAndReport(
  engine: DeviceManager,
  request: RunRequest,
  options: TuneOptions,
  paths: string[],
  onProgress?: TuneProgress,
): Promise<ReportedStudy> {
  checkPaths(paths, request);
  const tuned = await engine.tune(request, options, onProgress);
  return writeReports(paths.length ? await withBestProfiled(engine, tuned, wantsPreviews(paths)) : tuned, paths);
}
