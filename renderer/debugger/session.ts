/** The trace on show, and asking for the next one. */
import { create } from 'zustand';
import type { Finding } from '../../common/findings/finding.js';
import { seek } from '../../common/trace/navigation.js';
import type { Trace, TraceRequest, TraceStep } from '../../common/trace/trace.js';
import { bridge } from '../model/bridge.js';
import { trustSteps } from '../model/documents.js';
import { holdStill } from '../model/feed/feed.js';
import { currentRequest, type Provenance } from '../model/request.js';
import { getState } from '../model/store.js';

export interface Session extends Provenance {
  trace: Trace;
  /** What was asked for, which a changed source is traced for again. */
  subject: TraceRequest;
  /** The id of the document that has the kernel. */
  document: number;
}

interface DebuggerState {
  session?: Session;
  /** The place of the step on show, and of the step whose variables show: that of a caller, if one is chosen. */
  index: number;
  frame: number;
  /** The work-item that was on show before, in the same launch. */
  other?: Trace;
  findings: Finding[];
  watches: string[];
  isBusy: boolean;
  view: 'steps' | 'rounds' | 'local' | 'group';
}

export const useDebugger = create<DebuggerState>()(() => ({
  index: 0,
  frame: 0,
  findings: [],
  watches: [],
  isBusy: false,
  view: 'steps',
}));

export function goTo(index: number | undefined): void {
  if (index !== undefined) useDebugger.setState({ index, frame: index });
}

/** Chooses the step at which a new trace opens. */
export type Opening = (trace: Trace) => number | undefined;

export const lastWhere =
  (test: (step: TraceStep, trace: Trace) => unknown): Opening =>
  (trace) =>
    seek(trace, trace.steps.length, -1, (step) => test(step, trace));

const writes = ({ accesses = [] }: TraceStep) =>
  accesses.filter(({ mode, space }) => mode === 'write' && /global|image/.test(space));

/** Where the pixel is written, every value that led to it is on show. */
const atTheWrite: Opening = (trace) =>
  lastWhere((step) => writes(step).some(({ pixel }) => pixel && pixel[0] === trace.at?.x && pixel[1] === trace.at.y))(
    trace,
  ) ??
  lastWhere((step) => writes(step).length)(trace) ??
  trace.steps.length - 1;

/** The same visit of the same statement, so that pixels and edits can be compared at one place. */
function atTheSamePlace(trace: Trace): number | undefined {
  const { session, index } = useDebugger.getState();
  const step = session?.trace.pass === trace.pass ? session.trace.steps[index] : undefined;
  if (!step || index === atTheWrite(session!.trace)) return undefined;
  const visitsIn = ({ steps }: Trace) =>
    steps.flatMap((each, at) =>
      each.line === step.line && each.column === step.column && each.file === step.file ? at : [],
    );
  const visits = visitsIn(trace);
  return visits[visitsIn(session!.trace).indexOf(index)] ?? visits.at(-1);
}

let wanted: { subject: TraceRequest; opening?: Opening } | undefined;
let ended = 0;

async function fetchTrace(subject: TraceRequest, opening?: Opening): Promise<void> {
  const [request, { steps }, epoch] = [currentRequest(), getState(), ended];
  const { trace, findings, reads } = await bridge.trace(request, { ...subject, watch: useDebugger.getState().watches });
  if (epoch !== ended || (wanted && !trace)) return;
  const own = findings.filter(
    ({ code, severity, workItem }) => workItem ?? (code.startsWith('trace-') || severity === 'error'),
  );
  const { session: last, other } = useDebugger.getState();
  useDebugger.setState({ findings: own });
  if (!trace) return;
  const index = opening?.(trace) ?? atTheSamePlace(trace) ?? atTheWrite(trace)!;
  const isSameLaunch =
    last?.trace.pass === trace.pass && JSON.stringify(last.request.passes) === JSON.stringify(request.passes);
  const isSameItem = String(last?.trace.workItem) === String(trace.workItem);
  // A finding's mask goes with its run, and the pixel does not.
  const settled = subject.within ? { ...subject, within: undefined, at: trace.at } : subject;
  useDebugger.setState({
    session: { trace, subject: settled, request, reads, document: steps[trace.step]!.document },
    other: isSameLaunch ? (isSameItem ? other : last.trace) : undefined,
    index,
    frame: index,
  });
}

/** Of those asked for while a trace is under way, only the newest is made. */
export async function traceSubject(subject: TraceRequest, opening?: Opening): Promise<void> {
  wanted = { subject, opening };
  if (useDebugger.getState().isBusy) return;
  useDebugger.setState({ isBusy: true });
  try {
    trustSteps();
    await holdStill();
    for (let next = takeWanted(); next; next = takeWanted()) await fetchTrace(next.subject, next.opening);
  } finally {
    useDebugger.setState({ isBusy: false });
  }
}

function takeWanted(): typeof wanted {
  const next = wanted;
  wanted = undefined;
  return next;
}

export function traceAgain(): void {
  const { session } = useDebugger.getState();
  if (session) void traceSubject(wanted?.subject ?? session.subject, wanted?.opening);
}

/** Another work-item of the same launch. */
export function traceWorkItem(workItem: number[], opening?: Opening): void {
  const { subject, trace } = useDebugger.getState().session!;
  void traceSubject({ ...subject, workItem, inRepeat: trace.repeat }, opening);
}

export function setWatches(watches: string[]): void {
  useDebugger.setState({ watches: [...new Set(watches)] });
  traceAgain();
}

export function endSession(): void {
  [wanted, ended] = [undefined, ended + 1];
  useDebugger.setState({ session: undefined, other: undefined, findings: [], index: 0, frame: 0 });
}
