import { REPORT_FORMATS, type ReportFormat, type Study } from '../../common/study.js';
import { bridge } from '../model/bridge.js';
import { saveAs } from '../model/notices.js';
import { getState } from '../model/store.js';
import { useLayout } from '../ui/layout.js';
import { useProfiler, useTuner } from './state.js';

export type StudyPane = 'profile' | 'tune';

/** What a pane shows, once it has figures and is not being replaced. */
export function studyIn(pane: StudyPane): Study | undefined {
  const { study } = (pane === 'tune' ? useTuner : useProfiler).getState();
  return getState().timing !== pane && (study?.timing ?? study?.tuning) ? study : undefined;
}

/** The pane in front, or else one that has something to report. */
export function reportedPane(): StudyPane {
  const { bottomPane } = useLayout.getState();
  return bottomPane === 'tune' || (bottomPane !== 'profile' && bottomPane !== 'lines' && !studyIn('profile'))
    ? 'tune'
    : 'profile';
}

/** `format` is the one that the dialog starts with; the chosen name has the last word. */
export async function exportReport(pane: StudyPane, format: ReportFormat = 'html'): Promise<void> {
  const study = studyIn(pane);
  if (!study) return;
  const formats = REPORT_FORMATS.toSorted((a, b) => Number(b.id === format) - Number(a.id === format));
  const filters = formats.map(({ name, endings }) => ({ name, extensions: [endings[0].replace(/.*\./, '')] }));
  const name = `${study.request.passes[0]?.name ?? 'kernel'}-report.${formats[0]!.endings[0]}`;
  await saveAs({ title: 'Export Report', name, filters }, (path) => bridge.writeReport(study, path));
}
