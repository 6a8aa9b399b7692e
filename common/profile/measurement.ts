/** The job that the profiler and the tuner give a host: a run, and then its launches again and again. */
import type { HeldRef } from '../references.js';
import type { Job } from '../run/host-protocol.js';
import type { RunReport } from '../run/report.js';
import type { Difference } from './difference.js';
import type { LineProfile } from './lines.js';
import type {
  DeviceSummary,
  PassTimes,
  Profile,
  ProfileOptions,
  ProfileReport,
  ProfileTiming,
  Sampling,
  Size,
} from './profile.js';
import type { Summary } from './statistics.js';

export interface MeasureOptions {
  /** The longest that it samples. */
  seconds: number;
  /** Past this, a slow launch does without its three samples. */
  mostSeconds?: number;
  /** Also the transfers, the copy speed, the kernels' resources and advice. */
  full?: boolean;
  previews?: boolean;
  /** The input is cut, or repeated, to this size. */
  size?: Size;
  /** Sampling ends early where even the quickest sample takes longer. */
  giveUpAboveMs?: number;
  /** The outputs of these names must match, or nothing is timed unless `timesAnyway`. */
  reference?: { held: Map<string, HeldRef>; tolerance?: number; timesAnyway?: boolean };
}

export interface Times {
  kernelMs: Summary;
  samples: number[];
  passes: PassTimes[];
  sampling: Sampling;
}

/** What the tuner needs to know of a pass, besides its report. */
export interface Freedom {
  name: string;
  /** The kernel has a `reqd_work_group_size`. */
  fixedLocalSize: boolean;
  /** The most work-items that one of its work-groups can have. */
  groupLimit: number;
  preferredMultiple: number;
  /** Its `// @require` lines. */
  requirements: string[];
  computesFloats: boolean;
  computesDoubles: boolean;
}

export interface Measurement extends Pick<ProfileReport, 'timing' | 'profile' | 'previews' | 'includes'> {
  device: DeviceSummary;
  /** The names of the result and of the outputs made with and after it. The others are only steps on the way. */
  finals: string[];
  freedoms: Freedom[];
  times?: Times;
  /** The largest from the reference, and the largest that is beyond the tolerance. */
  difference?: Difference;
  mismatch?: Difference;
}

/** With the profile that has just been taken of the same request. */
export interface CountOptions extends Pick<ProfileOptions, 'model' | 'listing'> {
  device: DeviceSummary;
  timing: ProfileTiming;
  profile: Profile;
}

/** It has one of the two. */
export interface MeasureJob extends Job {
  measure?: MeasureOptions;
  count?: CountOptions;
}

export interface MeasuredReport extends RunReport {
  /** Missing if the run failed. */
  measurement?: Measurement;
  counted?: LineProfile;
}
