/** A run over all of the input, which goes on beside the open work. */
import { createStore } from 'zustand/vanilla';
import type { Destination } from '../../common/run/batch.js';
import type { UnitProgress, WholeRun } from '../../common/run/whole.js';
import type { RunRequest } from '../../common/run/request.js';
import { bridge, onEvent } from './bridge.js';
import { showFindings, showNotice, valueOrShow } from './notices.js';

export const wholeRunStore = createStore<{ doing?: string; progress?: UnitProgress }>()(() => ({}));

onEvent((event) => {
  if (event.kind === 'whole-progress' && wholeRunStore.getState().doing)
    wholeRunStore.setState({ progress: event.progress });
});

/** Nothing, after saying why, unless it got to the end. `doing` is what the status bar calls it. */
export async function runWhole(
  doing: string,
  request: RunRequest,
  outputs: Destination[],
): Promise<WholeRun | undefined> {
  const other = wholeRunStore.getState().doing;
  if (other) {
    showNotice(`${other} is under way. Wait for it, or cancel it.`);
    return undefined;
  }
  wholeRunStore.setState({ doing });
  try {
    const run = valueOrShow(await bridge.runWhole(request, outputs));
    if (!run) return undefined;
    const isCancelled = run.findings.some(({ code }) => code === 'run-stopped');
    const saving = run.findings.slice(run.report.findings.length);
    const problems = run.report.findings.filter(({ severity }) => severity !== 'note');
    if (isCancelled) showNotice(`${doing} was cancelled.`);
    else showFindings([...problems, ...saving]);
    return run.findings.some(({ severity }) => severity === 'error') ? undefined : run;
  } finally {
    wholeRunStore.setState({}, true);
  }
}
