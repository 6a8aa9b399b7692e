import { counted } from '../../common/digits.js';
import { showMs } from '../../common/profile/figures.js';
import type { PictureInfo, TableInfo } from '../../common/references.js';
import { formatText } from '../../common/view/numbers.js';
import { BatchStatus } from '../batch/BatchDialog.js';
import { CameraStatus } from '../camera/CameraStatus.js';
import { WholeRunStatus } from '../files/WholeRunStatus.js';
import { isStale } from '../model/request.js';
import { shownOutput, timedReport } from '../model/selectors.js';
import type { Workbench } from '../model/store.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { CursorReadout } from '../viewer/Cursor.js';
import { useLasting } from './use-lasting.js';

const describe = (info: PictureInfo | TableInfo) =>
  info.kind === 'table' ? counted(info.rows, 'row') : formatText(info);

function shapes(state: Workbench): string {
  const infos = [state.input?.info, shownOutput(state)?.info];
  return infos.flatMap((info) => (info ? describe(info) : [])).join('  →  ');
}

function activity(state: Workbench, isSlow: boolean): string {
  const { opening, checking, running, deviceFindings, report, result, trusted, live } = state;
  if (deviceFindings.length) return 'No device';
  if (opening) return `Opening ${opening.name}…`;
  if (checking) return 'Checking…';
  // A quick run would only make the word flicker.
  if (running && (!report || report !== result || isSlow)) return 'Running…';
  if (!report) return 'Starting…';
  if (!report.ok) return 'Failed';
  if (!trusted || !report.outputs.length) return 'Not run';
  if (running || !isStale(state)) return 'Up to date';
  return live ? 'Running…' : 'Not run';
}

function Timing() {
  const timing = useWorkbench((state) => (state.streaming ? timedReport(state) : state.result)?.timing);
  if (!timing) return null;
  return (
    <span className="timing" title={`Build ${showMs(timing.buildMs)}, whole run ${showMs(timing.totalMs)}`}>
      Kernel <b>{showMs(timing.kernelMs.median)}</b>
    </span>
  );
}

function Activity() {
  const isSlow = useLasting(useWorkbench(({ running, report }) => running && (report ?? true)));
  const doing = useWorkbench((state) => activity(state, isSlow));
  return (
    <span className="activity" role="status" aria-label="Activity" data-activity={doing}>
      <i className={`dot ${doing === 'Failed' ? 'error' : doing === 'Up to date' ? 'good' : ''}`} />
      {doing}
    </span>
  );
}

export function StatusBar() {
  return (
    <footer className="bar below status-bar">
      <Activity />
      <CursorReadout />
      <span className="spacer" />
      <WholeRunStatus />
      <BatchStatus />
      <span>{useWorkbench(shapes)}</span>
      <CameraStatus />
      <Timing />
    </footer>
  );
}
