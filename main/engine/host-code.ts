/** From a recorded run to the folder of its stand-alone program. */
import { attempt } from '../../common/findings/failure.js';
import type { ExportReport, HostCodeTarget, RecordedReport } from '../../common/recording.js';
import type { RunRequest } from '../../common/run/request.js';
import { hostProgram } from '../export/host-code/index.js';
import { writeExport, type ExportPlace } from './door/export-folder.js';
import { doorFor } from './door/reads.js';

/** Nothing is written for a run that failed. */
export async function exportHostCode(
  request: RunRequest,
  { recording, ...report }: RecordedReport,
  to: HostCodeTarget,
  place: ExportPlace,
): Promise<ExportReport> {
  if (!recording || !report.ok) return report;
  const kernels = report.passes.flatMap(({ kernel, skipped }) => (skipped ? [] : kernel));
  const outcome = await attempt(() =>
    writeExport(doorFor({ request, report }), place, hostProgram(recording, to), request, kernels),
  );
  return outcome.ok
    ? { ...report, exported: outcome.value }
    : { ...report, ok: false, findings: [...outcome.findings, ...report.findings] };
}
