/** Sets up a batch, then shows how it is going. The status bar leads back to it. */
import type { Finding } from '../../common/findings/finding.js';
import { countsText, durationText, progressText, settledOf, type BatchProgress } from '../../common/run/batch.js';
import { bridge } from '../model/bridge.js';
import { getState } from '../model/store.js';
import { askToEnd } from '../ui/ask.js';
import { execute } from '../ui/commands.js';
import { showDialog } from '../ui/Dialog.js';
import { FindingList } from '../ui/FindingText.js';
import { SeverityIcon } from '../ui/SeverityIcon.js';
import { BatchForm } from './BatchForm.js';
import { changeFields, endingText, replaceFiles, showForm, useBatch } from './state.js';
import './batch.css';

const Bar = ({ progress }: { progress: BatchProgress }) => (
  <progress className="batch-bar" aria-label="Batch" value={settledOf(progress)} max={progress.total || 1} />
);

function Course({ progress, close }: { progress: BatchProgress; close: () => void }) {
  const { report, failures, fields } = useBatch();
  const idle = settledOf(progress) === progress.total && (fields.watch ? 'Watching for new pictures' : 'Working…');
  const remarks = report?.findings.filter(({ code }) => code !== 'batch-cancelled') ?? [];
  const again = () => {
    if (report && !report.ok) changeFields({ resume: true });
    showForm();
  };
  return (
    <>
      <Bar progress={progress} />
      <p className="inline">
        <span className="spacer" role="status" aria-label="Batch">
          {report ? endingText(report) : progressText(progress)}
        </span>
        <span className="muted">{report ? durationText(report.seconds) : idle}</span>
      </p>
      <p className="muted ellipsis" title={fields.destination}>
        Into {fields.destination}
      </p>
      <FindingList findings={[...failures.flatMap(({ findings }) => findings), ...remarks]} />
      <footer>
        {report ? (
          <button onClick={again}>{report.ok ? 'New Batch…' : 'Resume…'}</button>
        ) : (
          <button onClick={() => void bridge.cancelBatch()}>{fields.watch ? 'Stop Watching' : 'Cancel Batch'}</button>
        )}
        <button className="primary" autoFocus onClick={close}>
          {report ? 'Done' : 'Hide'}
        </button>
      </footer>
    </>
  );
}

function ReplaceQuestion({ findings }: { findings: Finding[] }) {
  return (
    <>
      <p>Replace these files? What they hold now will be lost.</p>
      <FindingList findings={findings.map((finding) => ({ ...finding, severity: 'warning', fix: '' }))} />
      <footer>
        <button onClick={() => void replaceFiles()}>Replace</button>
        <button className="primary" autoFocus onClick={() => useBatch.setState({ inTheWay: undefined, refusals: [] })}>
          Keep Them
        </button>
      </footer>
    </>
  );
}

function BatchDialog({ close }: { close: () => void }) {
  const { progress, inTheWay } = useBatch();
  const body = progress ? <Course progress={progress} close={close} /> : <BatchForm />;
  return <div className="batch">{inTheWay ? <ReplaceQuestion findings={inTheWay} /> : body}</div>;
}

/** Whether the window may close, which would end the batch. */
export async function mayEndBatch(): Promise<boolean> {
  const { progress, report } = useBatch.getState();
  if (!progress || report) return true;
  const loss = `It has ${countsText(progress)}. What is finished stays, and the batch can be resumed.`;
  return askToEnd('Close while a batch is running?', loss, 'End Batch and Close');
}

export async function openBatchDialog(): Promise<void> {
  // The form lists the outputs of the last run, which a probe would have replaced.
  await execute('run.end-probe');
  const ref = getState().input?.ref;
  if (ref?.kind === 'file' && !useBatch.getState().fields.folder)
    changeFields({ folder: ref.path.replace(/[\\/][^\\/]*$/, '') });
  await showDialog('Run on a folder', (close) => <BatchDialog close={close} />);
  const { report, inTheWay } = useBatch.getState();
  if (report ?? inTheWay) showForm();
  changeFields({ resume: false });
}

export function BatchStatus() {
  const { progress, report, refusals } = useBatch();
  if (!progress && !refusals.length) return null;
  return (
    <button className="quiet batch-status" onClick={() => void openBatchDialog()}>
      {progress && !report ? <Bar progress={progress} /> : <SeverityIcon severity={report?.ok ? 'note' : 'error'} />}
      Batch: {report ? endingText(report) : progress ? progressText(progress) : 'not started'}
    </button>
  );
}
