/** Host-code export: writes what a recorded run did as a stand-alone program. */
import { attempt } from '../../../common/findings/failure.js';
import type { ExportReport, HostCodeTarget, RecordedReport } from '../../../common/run/recording.js';
import { c } from './c.js';
import { writeFolder } from './folder.js';
import { opencv } from './opencv.js';
import { writeProgram } from './program.js';
import { pyopencl } from './pyopencl.js';

const DIALECTS = { pyopencl, opencv, c };

/** Nothing is written for a run that failed. */
export async function exportHostCode(
  recorded: RecordedReport,
  to: HostCodeTarget,
  folder: string,
): Promise<ExportReport> {
  const { recording, ...report } = recorded;
  if (!recording || !report.ok) return report;
  const outcome = await attempt(async () => {
    const program = writeProgram(recording, DIALECTS[to]);
    await writeFolder(folder, program);
    return { folder, files: [...program.files.keys()].sort(), outputs: program.outputs };
  });
  return outcome.ok
    ? { ...report, exported: outcome.value }
    : { ...report, ok: false, findings: [...outcome.findings, ...report.findings] };
}
