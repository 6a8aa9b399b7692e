/** The capture that is open, and the one call that all of its views follow. */
import { create } from 'zustand';
import type { CallDetails, CallQuery, CaptureSummary } from '../../common/capture/views/protocol.js';
import type { Finding } from '../../common/findings/finding.js';
import { bridge } from '../model/bridge.js';

export type CapturePane = 'findings' | 'memory' | 'kernels' | 'output';

interface CaptureState {
  summary?: CaptureSummary;
  /** It takes the place of the workbench. */
  isShown: boolean;
  /** What is at work, in the words of the bar. */
  doing?: 'Running' | 'Opening' | 'Checking' | 'Replaying';
  /** The command that is running. */
  running?: string;
  /** Its program has run in this window, at the user's wish. */
  isOwn: boolean;
  output: string;
  /** Of the last replay. */
  verdict?: string;
  pane: CapturePane;
  query: CallQuery;
  /** The name of the query's memory. */
  historyOf?: string;
  call?: number;
  /** Those of `call`, or of the one before it until they come. */
  details?: CallDetails;
  finding?: Finding;
}

export const EVERY_CALL: CallQuery = { words: '', kind: 'all' };

export const NO_CAPTURE = {
  summary: undefined,
  isOwn: false,
  verdict: undefined,
  pane: 'findings',
  query: EVERY_CALL,
  historyOf: undefined,
  call: undefined,
  details: undefined,
  finding: undefined,
} as const;

export const useCapture = create<CaptureState>()(() => ({ ...NO_CAPTURE, isShown: false, output: '' }));

export const changeQuery = (changes: Partial<CallQuery>): void =>
  useCapture.setState(({ query }) => ({ query: { ...query, ...changes } }));

export async function selectCall(call: number, finding?: Finding): Promise<void> {
  useCapture.setState({ call, finding });
  const details = await bridge.callDetails(call);
  if (useCapture.getState().call === call) useCapture.setState({ details });
}

/** From another view than the list, whose filters give way if they hide the call. */
export async function goToCall(call: number, finding?: Finding): Promise<void> {
  const selecting = selectCall(call, finding);
  if ((await bridge.findCall(useCapture.getState().query, call)) < 0) useCapture.setState({ query: EVERY_CALL });
  await selecting;
}

export async function selectFinding(finding: Finding): Promise<void> {
  useCapture.setState({ finding });
  if (finding.calls?.[0]) await goToCall(finding.calls[0].call, finding);
}

export const showHistory = ({ id, name }: { id: number; name: string }): void =>
  useCapture.setState({ query: { ...EVERY_CALL, memory: id }, historyOf: name });
