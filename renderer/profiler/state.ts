import { create } from 'zustand';
import type { Baseline } from '../../common/profile/baseline.js';
import type { MemoryModelName } from '../../common/profile/lines.js';
import type { RunRequest } from '../../common/run/request.js';
import type { Study } from '../../common/study.js';
import { DEFAULT_BUDGET_SECONDS, type TuneResult } from '../../common/tune/tune.js';
import { currentRequest } from '../model/request.js';

interface Profiler {
  allDevices: boolean;
  sweep: boolean;
  /** The newest that has figures. */
  study?: Study;
  /** The newest, if it has none. */
  failure?: Study;
  baseline?: Baseline;
}

export const useProfiler = create<Profiler>()(() => ({ allDevices: false, sweep: false }));

interface Lines {
  model?: MemoryModelName;
  /** The pass that the user has chosen to see. */
  pass?: string;
  /** A place in that pass's `source`. */
  selected?: number;
  inMargin: boolean;
  overPicture: boolean;
  showsListing: boolean;
}

export const useLines = create<Lines>()(() => ({ inMargin: true, overPicture: false, showsListing: false }));

interface Tuner {
  budgetSeconds: number;
  exhaustive: boolean;
  constraint: string;
  tolerance?: number;
  /** The trials so far, while the tuner runs. */
  progress?: TuneResult;
  study?: Study;
  /** The work as it was after one of the study's trials was applied, from where another may be. */
  applied?: RunRequest;
  /** The place in the tuning's trials that the user has picked instead of the best. */
  selected?: number;
}

export const useTuner = create<Tuner>()(() => ({
  budgetSeconds: DEFAULT_BUDGET_SECONDS,
  exhaustive: false,
  constraint: '',
}));

/** The work as it runs for its result, whatever is being probed or looked at. */
export function timedRequest(): RunRequest {
  const { focus, probe, printAt, ...request } = currentRequest();
  return request;
}
