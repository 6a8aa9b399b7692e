/** From a profile or a tuning to its report files, for the window, the command line and the library alike. */
import { attempt } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import { basicsOf, type Study } from '../../common/profile/study.js';
import type { RunRequest } from '../../common/run/request.js';
import { withConfiguration } from '../../common/tune/configuration.js';
import { reportFormatOf, reportText } from '../export/report/index.js';
import type { DeviceManager } from './device-manager.js';
import { doorFor, readAs } from './door/reads.js';
import { writeText } from './text-files.js';

export interface Reported {
  /** As the reports tell of it. */
  study: Study;
  written: string[];
  /** Why the others were not. */
  failures: Finding[];
}

/** The pictures are all that is wanted of the run. */
const PREVIEW_SECONDS = 0.001;

/** For before anything is timed. `baseline` is the path of the report that is compared with. */
export function checkReportPaths(paths: string[], request: RunRequest, baseline?: string): void {
  paths.forEach(reportFormatOf);
  doorFor({ request }, readAs('baseline', baseline)).admit(paths);
}

/** A profile that makes its previews at once spares the report another run. */
export const wantsPreviews = (paths: string[]): boolean => paths.some((path) => reportFormatOf(path) === 'html');

/** Adds a profile of a tuning's best configuration, or previews, where the study lacks them. */
async function completed(engine: DeviceManager, study: Study, previews: boolean): Promise<Study> {
  const { request, profiled, tuned } = study;
  if (!profiled && tuned?.tuning) {
    const { axes, trials, best } = tuned.tuning;
    const fastest = withConfiguration(request, axes, trials[best]!.configuration);
    // A profile that fails names no device.
    const ofFastest = { device: tuned.device, ...(await engine.profile(fastest, { previews })) };
    return { request: fastest, tuned, profiled: ofFastest };
  }
  if (!profiled || profiled.previews || !previews) return study;
  const again = await engine.profile(request, { previews, seconds: PREVIEW_SECONDS });
  return { ...study, profiled: { ...profiled, previews: again.previews, includes: again.includes } };
}

/** A study that timed nothing leaves the files as they are: one of them may be the last good baseline. */
export async function writeReports(
  engine: DeviceManager,
  given: Study,
  paths: string[],
  baseline?: string,
): Promise<Reported> {
  const isTimed = Boolean(given.profiled?.timing ?? given.tuned?.tuning);
  if (!isTimed || !paths.length) return { study: given, written: [], failures: [] };
  const study = await completed(engine, given, wantsPreviews(paths));
  const reported: Reported = { study, written: [], failures: [] };
  const door = doorFor({ request: study.request, report: basicsOf(study) }, readAs('baseline', baseline));
  for (const path of paths) {
    const outcome = await attempt(() => door.write(path, (to) => writeText(to, reportText(study, reportFormatOf(to)))));
    if (outcome.ok) reported.written.push(path);
    else reported.failures.push(...outcome.findings);
  }
  return reported;
}
