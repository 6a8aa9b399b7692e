/** Making, opening, checking, replaying and exporting a capture. */
import type { CaptureOrder, CaptureSummary } from '../../common/capture/views/protocol.js';
import type { Outcome } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import { bridge, onEvent } from '../model/bridge.js';
import { noteRecent } from '../model/kernels.js';
import { saveAs, showFindings, showNotice, valueOrShow } from '../model/notices.js';
import { nameOf } from '../model/paths.js';
import { getState } from '../model/store.js';
import { NO_CAPTURE, selectCall, selectFinding, useCapture } from './state.js';

const MOST_CHARACTERS = 200_000;

onEvent((event) => {
  if (event.kind === 'capture-output')
    useCapture.setState(({ output }) => ({ output: (output + event.text).slice(-MOST_CHARACTERS) }));
});

async function working<T>(doing: 'Running' | 'Opening' | 'Checking' | 'Replaying', work: () => Promise<Outcome<T>>) {
  useCapture.setState({ doing });
  try {
    return await work();
  } finally {
    useCapture.setState({ doing: undefined, running: undefined });
  }
}

/** Starts at the worst finding, or else at the first launch. */
async function lookAt(summary: CaptureSummary): Promise<void> {
  // Findings mark the rows, so the list is asked for anew.
  useCapture.setState(({ query }) => ({ summary, finding: undefined, query: { ...query } }));
  const [worst] = summary.findings;
  if (worst?.calls?.length && worst.severity !== 'note') return selectFinding(worst);
  const { rows } = await bridge.listCalls({ words: '', kind: 'launches' }, 0, 1);
  if (summary.calls) await selectCall(useCapture.getState().call ?? rows[0]?.call ?? 0);
}

function take(summary: CaptureSummary, isOwn: boolean): Promise<void> {
  useCapture.setState(({ output }) => ({ ...NO_CAPTURE, isShown: true, isOwn, output: isOwn ? output : '' }));
  noteRecent(summary.folder);
  return lookAt(summary);
}

/** Gives the reasons if the program could not be captured. */
export async function captureProgram(order: CaptureOrder): Promise<Finding[]> {
  const { isShown, output } = useCapture.getState();
  useCapture.setState({ isShown: true, output: '', running: `${order.program} ${order.arguments}` });
  const outcome = await working('Running', () => bridge.captureProgram(order));
  if (!outcome.ok) {
    useCapture.setState({ isShown, output });
    return outcome.findings;
  }
  await take(outcome.value, true);
  if (order.check && order.contents && outcome.value.launches) await checkCapture();
  return [];
}

export async function openCapture(path: string): Promise<void> {
  if (useCapture.getState().doing) {
    showNotice('A capture is at work. Wait for it, or stop it.');
    return;
  }
  const { isShown } = useCapture.getState();
  useCapture.setState({ isShown: true });
  const summary = valueOrShow(await working('Opening', () => bridge.openCapture(path)));
  if (summary) await take(summary, false);
  else useCapture.setState({ isShown });
}

export async function closeCapture(): Promise<void> {
  useCapture.setState({ ...NO_CAPTURE, isShown: false, output: '' });
  await bridge.closeCapture();
}

async function showRun(outcome: Outcome<CaptureSummary>): Promise<void> {
  if (!outcome.ok) {
    showFindings(outcome.findings.filter(({ code }) => code !== 'run-stopped'));
    return;
  }
  useCapture.setState({ pane: 'findings' });
  await lookAt(outcome.value);
}

export async function checkCapture(): Promise<void> {
  const outcome = await working('Checking', () => bridge.checkCapture());
  if (outcome.ok) useCapture.setState({ verdict: 'Checked' });
  await showRun(outcome);
}

/** On the device that the workbench has. */
export async function replayCapture(): Promise<void> {
  useCapture.setState({ verdict: undefined });
  const outcome = await working('Replaying', () => bridge.replayCapture(String(getState().device)));
  if (outcome.ok) useCapture.setState({ verdict: `Replayed: ${outcome.value.verdict}` });
  await showRun(outcome);
}

export async function exportCapture(kind: string, ending: string): Promise<void> {
  const stem = nameOf(useCapture.getState().summary!.folder).replace(/\.capture$/, '');
  const filters = [{ name: kind, extensions: [ending.split('.').at(-1)!] }];
  await saveAs({ title: `Export ${kind}`, name: `${stem}.${ending}`, filters }, (path) =>
    bridge.writeCaptureReport(path),
  );
}
