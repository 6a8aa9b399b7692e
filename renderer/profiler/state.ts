/** The last profile and the last tuning, with what was asked for them. */
import { create } from 'zustand';
import type { Finding } from '../../common/findings/finding.js';
import type { Baseline } from '../../common/profile/baseline.js';
import type { ProfileReport } from '../../common/profile/profile.js';
import type { RunRequest } from '../../common/run/request.js';
import { DEFAULT_BUDGET_SECONDS, type TuneResult } from '../../common/tune/tune.js';
import { currentRequest } from '../model/request.js';

interface Profiler {
  allDevices: boolean;
  sweep: boolean;
  /** The newest that has figures. `subject` is what it timed. */
  profiled?: ProfileReport & { subject: string };
  /** Why the newest has none. */
  failure?: Finding[];
  baseline?: Baseline;
  /** The work has changed since `profiled`. */
  outdated: boolean;
}

export const useProfiler = create<Profiler>()(() => ({ allDevices: false, sweep: false, outdated: false }));

interface Tuner {
  budgetSeconds: number;
  exhaustive: boolean;
  constraint: string;
  tolerance?: number;
  /** It grows while the tuner runs. */
  tuning?: TuneResult;
  findings: Finding[];
  /** The ids of the steps that were tuned, and the device's name. */
  steps: number[];
  deviceName: string;
  /** The place in the tuning's trials that the user has picked instead of the best. */
  selected?: number;
}

export const useTuner = create<Tuner>()(() => ({
  budgetSeconds: DEFAULT_BUDGET_SECONDS,
  exhaustive: false,
  constraint: '',
  findings: [],
  steps: [],
  deviceName: '',
}));

/** The work as it runs for its result, whatever is being probed or looked at. */
export function timedRequest(): RunRequest {
  const { focus, probe, printAt, ...request } = currentRequest();
  return request;
}

export const currentSubject = (): string => JSON.stringify(timedRequest());
