/** The package's entry point. An export is a promise, so only what is finished is here. */
export { Failure } from '../common/findings/failure.js';
export type { Finding } from '../common/findings/finding.js';
export type {
  Column,
  Picture,
  RawLayout,
  Rect,
  Rescale,
  SampleType,
  Shape,
  Spacing,
  Table,
} from '../common/picture.js';
export type { Exported, HostCodeTarget } from '../common/recording.js';
export type { BatchFailure, BatchProgress, BatchReport } from '../common/run/batch.js';
export type { BatchCallOptions } from './engine/calls/batches.js';
export type { CaptureCallOptions, CaptureOutcome, ReplayCallOptions, ReplayOutcome } from './engine/calls/capturing.js';
export {
  batch,
  capture,
  check,
  Engine,
  exportHostCode,
  load,
  profile,
  replay,
  run,
  tune,
} from './engine/calls/engine.js';
export type { ExportCallOptions, LoadedTarget } from './engine/calls/engine.js';
export type { ProfileCallOptions, ProfileOutcome, TuneCallOptions, TuneOutcome } from './engine/calls/measuring.js';
export type {
  BindingValue,
  CalibratedPicture,
  CallOptions,
  Input,
  RunCallOptions,
  Sizes,
  Step,
  StepSettings,
  Target,
} from './engine/calls/options.js';
export type { BoundArgument, Result } from './engine/calls/result.js';
export { trace } from './engine/calls/engine.js';
export type { TraceCallOptions, TraceOutcome } from './engine/calls/tracing.js';
export type { Trace, TracedAccess, TraceStep, Value } from '../common/trace/trace.js';
export { readImage, writeImage } from './engine/calls/picture-files.js';
export * from './opencl/index.js';
