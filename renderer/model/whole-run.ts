/** A run over all of the input, which goes on beside the open work. */
import { createStore } from 'zustand/vanilla';
import { hasErrors, type Finding } from '../../common/findings/finding.js';
import type { Destination } from '../../common/run/batch.js';
import type { CourseOrder, ResultCourse, UnitProgress, WholeRun } from '../../common/run/whole.js';
import type { RunRequest } from '../../common/run/request.js';
import { bridge, onEvent } from './bridge.js';
import { showFindings, showNotice, valueOrShow } from './notices.js';

export const wholeRunStore = createStore<{ doing?: string; progress?: UnitProgress }>()(() => ({}));

onEvent((event) => {
  if (event.kind === 'whole-progress' && wholeRunStore.getState().doing)
    wholeRunStore.setState({ progress: event.progress });
});

async function alone<T>(doing: string, work: () => Promise<T | undefined>): Promise<T | undefined> {
  const other = wholeRunStore.getState().doing;
  if (other) {
    showNotice(`${other} is under way. Wait for it, or cancel it.`);
    return undefined;
  }
  wholeRunStore.setState({ doing });
  return work().finally(() => wholeRunStore.setState({}, true));
}

function tellEnding(doing: string, findings: Finding[]): void {
  if (findings.some(({ code }) => code === 'run-stopped')) showNotice(`${doing} was cancelled.`);
  else showFindings(findings);
}

/** Nothing, after saying why, unless it got to the end. `doing` is what the status bar calls it. */
export const runWhole = (doing: string, request: RunRequest, outputs: Destination[]): Promise<WholeRun | undefined> =>
  alone(doing, async () => {
    const run = valueOrShow(await bridge.runWhole(request, outputs));
    if (!run) return undefined;
    const saving = run.findings.slice(run.report.findings.length);
    tellEnding(doing, [...run.report.findings.filter(({ severity }) => severity !== 'note'), ...saving]);
    return hasErrors(run.findings) ? undefined : run;
  });

/** Likewise. */
export const runCourse = (doing: string, request: RunRequest, order: CourseOrder): Promise<ResultCourse | undefined> =>
  alone(doing, async () => {
    const outcome = await bridge.runCourse(request, order);
    if (!outcome.ok) tellEnding(doing, outcome.findings);
    return outcome.ok ? outcome.value : undefined;
  });

/** Waits until what it had written is gone. */
export async function endWholeRun(): Promise<void> {
  if (!wholeRunStore.getState().doing) return;
  const ended = new Promise<void>((resolve) => wholeRunStore.subscribe(({ doing }) => doing ?? resolve()));
  await Promise.all([bridge.cancelWhole(), ended]);
}
