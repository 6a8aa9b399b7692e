import type { DeviceList } from './device.js';
import type { Outcome } from './findings/failure.js';
import type { Finding } from './findings/finding.js';
import type { ProfileOptions, ProfileReport } from './profile/profile.js';
import type { HeldRef, PictureInfo, PictureRef } from './references.js';
import type { RunReport } from './run/report.js';
import type { CheckOptions, RunRequest } from './run/request.js';
import type { Study } from './study.js';
import type { TraceReport, TraceRequest } from './trace/trace.js';
import type { TuneOptions } from './tune/tune.js';

/** What every front end calls. No method rejects: a failure is a report or an outcome with findings. */
export interface EngineApi {
  /** Fails, saying what to install, on a machine without OpenCL. */
  devices(): Promise<Outcome<DeviceList>>;
  /** The argument table and the launch, without running anything. */
  plan(request: RunRequest): Promise<RunReport>;
  /** Runs happen one at a time, in the order asked. */
  run(request: RunRequest): Promise<RunReport>;
  /** A run with the costly detectors, in hosts of its own. */
  check(request: RunRequest, options?: CheckOptions): Promise<RunReport>;
  /** Records one work-item's run, in a host of its own. */
  trace(request: RunRequest, options: TraceRequest): Promise<TraceReport>;
  /** Times the request, in a host of its own. */
  profile(request: RunRequest, options?: ProfileOptions): Promise<ProfileReport>;
  /** Searches for its fastest configuration, in hosts of its own. `stop` ends it early, with what it has found. */
  tune(request: RunRequest, options?: TuneOptions): Promise<Study>;
  /** Ends whatever is running; its report has one error. */
  stop(): Promise<void>;
  /** Decodes a picture if need be, and describes it. */
  open(picture: PictureRef): Promise<Outcome<PictureInfo>>;
  /** Keeps a copy of a picture until `release`: a pinned result, a frozen frame. */
  hold(picture: PictureRef): Promise<Outcome<HeldRef>>;
  release(picture: HeldRef): Promise<void>;
  /** Writes a picture or table in the format of the path's ending. The findings tell of scaling and clipping. */
  save(picture: PictureRef, path: string): Promise<Outcome<Finding[]>>;
}
