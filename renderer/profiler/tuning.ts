/** Runs the tuner, and keeps what it finds with the steps. */
import { keepTuning } from '../../common/project/tuning.js';
import { tuningOf } from '../../common/tune/configuration.js';
import { showChanges } from '../../common/tune/tables.js';
import type { Trial } from '../../common/tune/tune.js';
import { bridge, onEvent } from '../model/bridge.js';
import { commitDraft } from '../model/draft.js';
import { changeSteps } from '../model/history.js';
import { showNotice } from '../model/notices.js';
import { isCurrent } from '../model/request.js';
import { deviceNameOf } from '../model/selectors.js';
import { getState, setState, type Workbench } from '../model/store.js';
import { timedRequest, useTuner } from './state.js';

export function followTuner(): void {
  onEvent((event) => {
    if (event.kind === 'tune-progress' && getState().timing === 'tune') useTuner.setState({ progress: event.tuning });
  });
}

export async function tune(): Promise<void> {
  const { budgetSeconds, exhaustive, constraint, tolerance } = useTuner.getState();
  useTuner.setState({ study: undefined, applied: undefined, selected: undefined });
  setState({ timing: 'tune' });
  try {
    const require = constraint ? [constraint] : [];
    useTuner.setState({ study: await bridge.tune(timedRequest(), { budgetSeconds, exhaustive, require, tolerance }) });
  } finally {
    useTuner.setState({ progress: undefined });
    setState({ timing: undefined });
  }
}

/** Its trials were timed, and their outputs checked, for other sources, settings or pixels. */
export function isTuningOutdated(state: Workbench): boolean {
  const { study, applied } = useTuner.getState();
  return (
    !!study?.tuning && ![study.request, applied].some((request) => request && isCurrent(state, { ...study, request }))
  );
}

/** The selected trial, if it worked and is not the start. */
export function applicable(): Trial | undefined {
  const { study, selected = study?.tuning?.best ?? 0 } = useTuner.getState();
  const trial = study?.tuning?.trials[selected];
  return selected > 0 && trial?.status === 'ok' && !isTuningOutdated(getState()) ? trial : undefined;
}

export function applyTrial(): void {
  commitDraft();
  const { tuning, request, device } = useTuner.getState().study!;
  const trial = applicable();
  if (!tuning || !device || !trial) return;
  changeSteps(
    getState().steps.map((step, index) => {
      // From the step as it was tuned, so that nothing stays of a trial that was applied before.
      const { defines, launch, launches, tuned } = request.passes[index]!;
      const start = { ...step, defines, launch, launches, tuned };
      const own = tuningOf(tuning.axes, trial.configuration, index);
      return own ? keepTuning(start, device.name, own) : start;
    }),
  );
  useTuner.setState({ applied: timedRequest() });
  showNotice(`On ${device.name} it now runs with ${showChanges(tuning, trial.configuration)}.`);
}

export const isTuned = (state: Workbench): boolean => state.steps.some(({ tuned }) => tuned?.[deviceNameOf(state)]);

export function forgetTuning(): void {
  const state = getState();
  changeSteps(
    state.steps.map(({ tuned = {}, ...step }) => {
      const { [deviceNameOf(state)]: _, ...others } = tuned;
      return { ...step, tuned: others };
    }),
  );
}
