/** Decides when to plan and when to run. One job is in flight, and only the newest waits behind it. */
import { shallow } from 'zustand/shallow';
import type { FindingCode } from '../../common/findings/catalogue.js';
import type { PictureRef } from '../../common/references.js';
import type { RunReport } from '../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../common/run/request.js';
import { keepUnchanged } from '../../common/unchanged.js';
import { bridge } from '../bridge.js';
import { onTextChanged, trustSteps } from '../editor/documents.js';
import { showNotice } from '../notices.js';
import { worstFirst } from '../problems/order.js';
import { useWorkbench, type AskedStep, type Result, type Workbench } from '../store.js';
import { commitDraft } from '../model/draft.js';
import { askedSteps, currentRequest, isStale, partsOfRequest } from '../model/request.js';

type Job = { kind: 'plan' | 'run' } | { kind: 'check'; options?: CheckOptions };

const TYPING_PAUSE_MS = 250;
const HANGS: FindingCode[] = ['kernel-timeout', 'run-stopped'];
const HOST_LOSSES: FindingCode[] = [...HANGS, 'kernel-crashed', 'build-timeout', 'host-failed'];

const { getState, setState } = useWorkbench;

let waiting: Job | undefined;
let busy = false;
let typingTimer: number | undefined;
/** Counts changes of the whole work, so that a late report on the last one is not shown for this one. */
let workNumber = 0;
/** What camera frames are run with: the last request that was allowed to run, unless it cost a host. */
let frameRequest: (RunRequest & { steps: AskedStep[] }) | undefined;

const has = (report: RunReport, codes: FindingCode[]) => report.findings.some(({ code }) => codes.includes(code));

/** Some systems stop altogether after several GPU resets in a minute. */
function pauseAfterGpuHang(report: RunReport): void {
  const { devices, device, live } = getState();
  if (!live || !has(report, HANGS) || devices.find(({ index }) => index === device)?.type !== 'gpu') return;
  setState({ live: false });
  waiting &&= { kind: 'plan' };
  showNotice('Live is paused, because the kernel did not finish on the GPU.');
}

function signaturesAfter(report: RunReport, steps: AskedStep[]): Workbench['signatures'] {
  const signatures = { ...getState().signatures };
  for (const [index, { id, enabled = true }] of steps.entries()) {
    const passes = report.passes.filter(({ step }) => step === index);
    const isRead = report.ok || passes.some((pass) => pass.arguments.length > 0);
    if (enabled && passes.length && isRead) signatures[id] = passes;
  }
  return signatures;
}

/** A pipeline that fails part of the way leaves the last good result up, unless it got as far as the pass on show. */
function isWorthShowing({ ok, passes, outputs }: RunReport, steps: AskedStep[]): boolean {
  const { result, focused, selection } = getState();
  if (ok || !result?.ok) return outputs.length > 0;
  const wanted = steps.findLastIndex(({ id, enabled }) => (focused ? id === selection.step : enabled !== false));
  const last = passes.findLast(
    ({ step, inner, skipped }) => step === wanted && !skipped && (!focused || (selection.inner ?? inner) === inner),
  );
  return outputs.some(({ name }) => name === last?.result);
}

/** What has not changed keeps its identity, so that a stream of reports redraws nothing but the pictures. */
function publish(fresh: RunReport, request: RunRequest, asked: AskedStep[]): Result {
  const { report: last, reportSteps, result, signatures, selectedFinding: selected } = getState();
  const [report, steps] = [{ ...keepUnchanged(last, fresh), request, steps: asked }, keepUnchanged(reportSteps, asked)];
  const made = isWorthShowing(report, steps);
  setState({
    report,
    reportSteps: steps,
    stale: !made && result !== undefined,
    selectedFinding: report.findings.find(({ code, line }) => code === selected?.code && line === selected.line),
    ...(made && { result: report, resultSteps: steps }),
    signatures: keepUnchanged(signatures, signaturesAfter(report, steps)),
  });
  return report;
}

function showChecked({ findings }: RunReport): void {
  const problems = worstFirst(findings).filter(({ severity }) => severity !== 'note');
  if (problems.length) setState({ selectedFinding: problems.find(({ pixels }) => pixels) });
  else showNotice('Check found nothing wrong.');
}

async function perform(wanted: Job): Promise<void> {
  // A file from disk may have joined the steps while the job waited.
  const job: Job = getState().trusted ? wanted : { kind: 'plan' };
  const [request, steps] = [currentRequest(), askedSteps()];
  const asked = workNumber;
  setState({ running: job.kind !== 'plan', checking: job.kind === 'check' });
  const report = await (job.kind === 'check' ? bridge.check(request, job.options) : bridge[job.kind](request));
  if (job.kind !== 'plan') pauseAfterGpuHang(report);
  // An overtaken result is still shown, or a dragged slider would show none. An overtaken error is not.
  if (asked !== workNumber || (waiting && report.outputs.length === 0)) return;
  const shown = publish(report, request, steps);
  if (job.kind === 'check') showChecked(shown);
}

async function enqueue(job: Job): Promise<void> {
  clearTimeout(typingTimer);
  if (getState().device === undefined) return;
  if (job.kind === 'run') frameRequest = { ...currentRequest(), steps: askedSteps() };
  if (job.kind === 'run' && getState().streaming) return;
  // Each job takes the newest text and settings, so a plan adds nothing to one that waits.
  if (job.kind !== 'plan' || !waiting) waiting = job;
  if (busy) return;
  busy = true;
  try {
    while (waiting) {
      const next: Job = waiting;
      waiting = undefined;
      await perform(next);
    }
  } finally {
    busy = false;
    setState({ running: false, checking: false });
  }
}

/** Runs if Live is on, and otherwise only fills in the tables. */
export function noteChange(): void {
  const { live, trusted } = getState();
  void enqueue({ kind: live && trusted ? 'run' : 'plan' });
}

export function followChanges(): void {
  let isDue = false;
  useWorkbench.subscribe((state, before) => {
    if (isDue || (shallow(partsOfRequest(state), partsOfRequest(before)) && state.live <= before.live)) return;
    // One action may change the store several times, and only the last state is meant to run.
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      noteChange();
    });
  });
  onTextChanged((id) => {
    if (!getState().steps.some(({ document }) => document === id)) return;
    clearTimeout(typingTimer);
    typingTimer = setTimeout(noteChange, TYPING_PAUSE_MS);
  });
  noteChange();
}

/** Forgets what became of the last work, as other steps take its place. */
export function forgetResults(): void {
  workNumber++;
  waiting = frameRequest = undefined;
  const forgotten = { report: undefined, result: undefined, selectedFinding: undefined, output: undefined };
  setState({ ...forgotten, reportSteps: [], resultSteps: [], signatures: {}, stale: false });
}

export function run(): Promise<void> {
  trustSteps();
  return enqueue({ kind: 'run' });
}

/** Runs even when Live is off, but never a file that the user has not run. */
export const refresh = (): Promise<void> => enqueue({ kind: getState().trusted ? 'run' : 'plan' });

/** The result of the work as it stands, which is run if need be. Nothing, after saying why, if there is none. */
export async function currentResult(): Promise<Result | undefined> {
  commitDraft();
  if (isStale(getState())) await refresh();
  while (busy) await new Promise((resolve) => setTimeout(resolve, 20));
  if (getState().result && !isStale(getState())) return getState().result;
  showNotice('The source and settings as they stand give no result. See Problems.');
  return undefined;
}

export function check(options?: CheckOptions): Promise<void> {
  trustSteps();
  setState({ bottomPane: 'problems' });
  return enqueue({ kind: 'check', options });
}

export function stop(): Promise<void> {
  clearTimeout(typingTimer);
  waiting = frameRequest = undefined;
  return bridge.stop();
}

/**
 * Runs the current kernel and bindings on a camera or video frame, and puts the report in the store.
 * A source that the user has not yet run, or that was stopped, is only planned. Set `streaming` while frames come.
 */
export async function runFrame(input: PictureRef): Promise<RunReport> {
  const request = frameRequest;
  if (!request) return bridge.plan({ ...currentRequest(), input });
  const asked = workNumber;
  const { steps, ...rest } = request;
  const framed = { ...rest, input, region: getState().region };
  const report = await bridge.run(framed);
  if (has(report, HOST_LOSSES) && frameRequest === request) frameRequest = undefined;
  pauseAfterGpuHang(report);
  if (asked === workNumber) publish(report, framed, steps);
  return report;
}
