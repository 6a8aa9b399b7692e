/** Takes the engine's answers into the work. */
import { worstFirst } from '../../common/findings/finding.js';
import { keepUnchanged } from '../../common/unchanged.js';
import { showNotice } from './notices.js';
import { isCurrent } from './request.js';
import { getState, setState, type Result, type Workbench } from './store.js';

const READING_MS = 500;

function signaturesAfter(report: Result): Workbench['signatures'] {
  const signatures = { ...getState().signatures };
  for (const [index, { id, enabled = true }] of report.steps.entries()) {
    const passes = report.passes.filter(({ step }) => step === index);
    const isRead = report.ok || passes.some((pass) => pass.arguments.length > 0);
    if (enabled && passes.length && isRead) signatures[id] = passes;
  }
  return signatures;
}

/** A pipeline that fails part of the way leaves the last good result up, unless it got as far as the pass on show. */
function isWorthShowing({ ok, passes, outputs, steps }: Result): boolean {
  const { result, focused, selection } = getState();
  if (ok || !result?.ok) return outputs.length > 0;
  const wanted = steps.findLastIndex(({ id, enabled }) => (focused ? id === selection.step : enabled !== false));
  const last = passes.findLast(
    ({ step, inner, skipped }) => step === wanted && !skipped && (!focused || (selection.inner ?? inner) === inner),
  );
  return outputs.some(({ name }) => name === last?.result);
}

/** What has not changed keeps its identity, so that a stream of reports redraws nothing but the pictures. */
export function publish(fresh: Result): Result {
  const { report: last, signatures, selectedFinding: selected, sampled } = getState();
  const report = { ...keepUnchanged(last, fresh) };
  const at = performance.now();
  setState({
    report,
    sampled: sampled && at - sampled.at < READING_MS ? sampled : { report, at },
    selectedFinding: report.findings.find(({ code, line }) => code === selected?.code && line === selected.line),
    ...(isWorthShowing(report) && { result: report }),
    signatures: keepUnchanged(signatures, signaturesAfter(report)),
  });
  return report;
}

/** A verdict on work that has changed meanwhile is kept apart, so that it is neither lost nor taken for the new work's. */
export function publishVerdict(verdict: Result, epoch: number): void {
  if (epoch !== getState().epoch || !isCurrent(getState(), verdict)) {
    setState({ lateVerdict: verdict });
    return;
  }
  const problems = worstFirst(publish(verdict).findings).filter(({ severity }) => severity !== 'note');
  if (problems.length) setState({ selectedFinding: problems.find(({ pixels }) => pixels) });
  else showNotice('Check found nothing wrong.');
}
