/** Takes profiles: on request and, while a baseline is pinned, after each edit that runs. */
import { baselineSchema } from '../../common/profile/baseline.js';
import type { ProfileOptions } from '../../common/profile/profile.js';
import { bridge } from '../model/bridge.js';
import { isCurrent } from '../model/request.js';
import { follow, getState, setState, type Workbench } from '../model/store.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { timedRequest, useLines, useProfiler } from './state.js';

/** A dragged slider gives many runs, and only the last is worth timing. */
const PAUSE_MS = 400;

export async function profile(options: ProfileOptions): Promise<void> {
  const { baseline } = useProfiler.getState();
  setState({ timing: 'profile' });
  try {
    const study = await bridge.profile(timedRequest(), { ...options, baseline, previews: true });
    useProfiler.setState(study.profile ? { study, failure: undefined } : { failure: study });
    if (useProfiler.getState().baseline !== baseline) forgetComparison();
  } finally {
    setState({ timing: undefined });
  }
}

export const byLine = (): ProfileOptions => ({ lines: true, listing: true, model: useLines.getState().model });

export function useIsProfileOutdated(): boolean {
  const study = useProfiler((state) => state.study);
  return useWorkbench((state) => study !== undefined && !isCurrent(state, study));
}

export function pinBaseline(): void {
  useProfiler.setState(({ study }) => ({ baseline: baselineSchema.parse(study) }));
  forgetComparison();
}

export function unpinBaseline(): void {
  useProfiler.setState({ baseline: undefined });
  forgetComparison();
}

function forgetComparison(): void {
  const { study } = useProfiler.getState();
  if (!study?.profile) return;
  const findings = study.findings.filter(({ code }) => !code.startsWith('baseline-'));
  useProfiler.setState({ study: { ...study, findings, profile: { ...study.profile, comparison: undefined } } });
}

function isDue(state: Workbench): boolean {
  const { report, timing, running, streaming, trusted } = state;
  const { baseline, study, failure } = useProfiler.getState();
  const attempted = failure ?? study;
  if (!baseline || !trusted || timing || running || streaming) return false;
  return !!report?.ok && !!report.timing && isCurrent(state, report) && !(attempted && isCurrent(state, attempted));
}

export function followEdits(): void {
  let timer: number | undefined;
  function wait(): void {
    clearTimeout(timer);
    timer = setTimeout(
      () => isDue(getState()) && void profile(useProfiler.getState().study?.counting ? byLine() : {}),
      PAUSE_MS,
    );
  }
  follow(({ streaming, report, running, timing }) => [streaming || report, streaming || running, timing], wait);
  useProfiler.subscribe((state, before) => state.baseline !== before.baseline && wait());
}
