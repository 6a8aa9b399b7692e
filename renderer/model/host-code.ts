/** Exports the steps as a stand-alone program. */
import { HOST_CODE_TARGETS, type HostCodeTarget } from '../../common/recording.js';
import { bridge } from '../model/bridge.js';
import { showFindings, showNotice, valueOrShow } from '../model/notices.js';
import { runs } from '../model/runs.js';
import { getState } from '../model/store.js';

/** It gets a folder of its own, inside the one that the user chooses. */
export async function exportHostCode(to: HostCodeTarget): Promise<void> {
  const parent = await bridge.chooseOpenPath({ title: `Export ${HOST_CODE_TARGETS[to]} code into`, folder: true });
  const result = parent && (await runs.currentResult());
  if (!result) return;
  const request = { ...result.request, project: getState().project?.path };
  const report = valueOrShow(await bridge.exportHostCode(request, to, parent));
  if (!report) return;
  const { exported, findings } = report;
  if (exported) showNotice(`Exported to ${exported.folder}. Its run.sh builds and runs the program.`);
  showFindings(findings.filter(({ severity, code }) => severity === 'error' || code === 'argument-guessed'));
  // The export's own run has replaced the outputs that the viewer shows.
  await runs.refresh();
}
