/** What the profiler is asked, and what it answers. Times are milliseconds, and a gigabyte is 10⁹ bytes. */
import * as z from 'zod';
import type { DeviceInfo } from '../device.js';
import type { Finding } from '../findings/finding.js';
import type { RunReport } from '../run/report.js';
import type { RunRequest } from '../run/request.js';
import type { SourceFile } from '../source/facts.js';
import { baselineSchema, type Comparison } from './baseline.js';
import type { Difference } from './difference.js';
import { MEMORY_MODEL_NAMES, type LineProfile } from './lines.js';
import type { Sketch } from './sketch.js';
import type { Summary } from './statistics.js';

export const DEFAULT_PROFILE_SECONDS = 2;
/** With lines, the times only place the passes under the roofline. */
export const DEFAULT_LINES_SECONDS = 0.1;
export const MAX_PROFILE_SECONDS = 600;
export const MAX_SWEEP_SIDE = 16_384;

const side = z.int().min(1).max(MAX_SWEEP_SIDE);
const sizeSchema = z.strictObject({ width: side, height: side });
export type Size = z.infer<typeof sizeSchema>;

export const profileOptionsSchema = z.strictObject({
  /** The longest that it samples while the figures do not settle. */
  seconds: z.number().positive().max(MAX_PROFILE_SECONDS).optional(),
  /** An earlier profile to compare with. */
  baseline: baselineSchema.optional(),
  /** In percent. To be slower than the baseline by more is an error. */
  maxSlowdown: z.number().nonnegative().optional(),
  allDevices: z.boolean().optional(),
  /** Also times the input at these sizes, or from an eighth to twice its own. */
  sweep: z.union([z.boolean(), z.array(sizeSchema).min(1).max(32)]).optional(),
  /** Also counts what each line does. */
  lines: z.boolean().optional(),
  /** Whose GPUs the lines' accesses are judged for. By default the device's own vendor's, or else NVIDIA's. */
  model: z.enum(MEMORY_MODEL_NAMES).optional(),
  /** Adds the compiler's output to the lines. Like `model`, it implies them. */
  listing: z.boolean().optional(),
  /** Adds small pictures of the input and the result, and the included headers, for a report. */
  previews: z.boolean().optional(),
});
export type ProfileOptions = z.infer<typeof profileOptionsSchema>;

export const wantsLines = ({ lines, model, listing }: Pick<ProfileOptions, 'lines' | 'model' | 'listing'>): boolean =>
  lines ?? (!!model || !!listing);

export interface Traffic {
  argument: string;
  readBytes: number;
  writtenBytes: number;
}

export interface Registers {
  registers: number;
  /** Stored and loaded together. */
  spillBytes: number;
}

export interface PassTimes {
  name: string;
  kernel: string;
  /** All of its launches together. */
  kernelMs: Summary;
  /** In the order in which they were taken. */
  samples: number[];
  launches: number;
  global: readonly number[];
  /** Missing where the driver chose it: OpenCL has no way to ask for its choice. */
  local?: readonly number[];
}

export interface Throughput {
  bytes: number;
  megapixelsPerSecond: number;
  gigabytesPerSecond: number;
  /** 1 is as fast as the device copies. */
  shareOfCopy: number;
}

export interface PassProfile extends PassTimes, Throughput, Partial<Registers> {
  /** For one launch. */
  traffic: Traffic[];
  preferredMultiple: number;
  /** For each work-group, `local` arguments included. */
  localMemoryBytes: number;
  /** For each work-item. */
  privateMemoryBytes: number;
}

/** Speeds count the bytes that are read and those that are written. */
export interface CopySpeed {
  /** The fastest of all the copies that were tried, which is what passes are held against. */
  gigabytesPerSecond: number;
  bytes: number;
  by: 'kernel' | 'driver';
  /** What a kernel takes to copy as many bytes as the slowest pass moves in one launch. */
  sameSize: { bytes: number; ms: number };
}

/** Its times count from when the first command was queued. */
export interface Span {
  kind: 'upload' | 'kernel' | 'download';
  name: string;
  queued: number;
  submitted: number;
  started: number;
  ended: number;
}

export interface Sampling {
  warmUps: number;
  settled: boolean;
  /** What event times were multiplied by to agree with the wall clock. */
  clockScale: number;
  /** From one round of all passes to the next, with the gaps between launches. Older reports lack it. */
  periodMs?: number;
}

export interface DeviceRow {
  device: { index: number; name: string };
  kernelMs?: Summary;
  shareOfCopy?: number;
  gigabytesPerSecond?: number;
  transferMs?: number;
  /** The largest between its outputs and those of another device. */
  difference?: Difference & { device: string };
  failure?: Finding;
}

export interface SweepRow extends Size {
  kernelMs?: Summary;
  failure?: Finding;
}

export interface Preview extends Size {
  /** Base64. */
  png: string;
}

export interface Profile extends Throughput {
  passes: PassProfile[];
  /** Of all passes together. */
  samples: number[];
  sampling: Sampling;
  uploadBytes: number;
  downloadBytes: number;
  copy: CopySpeed;
  timeline: Span[];
  /** Of the final outputs, so that a later profile can tell whether they have changed. */
  digest: string;
  /** Likewise, to tell how far. */
  sketches: Sketch[];
  /** Of the input's samples and the region, so that a later profile can tell whether it times the same. */
  inputDigest?: string;
  /** Missing where the baseline is not comparable. */
  comparison?: Comparison;
  devices?: DeviceRow[];
  sweep?: SweepRow[];
}

export interface ProfileTiming {
  /** From device events, all passes together. */
  kernelMs: Summary;
  /** By the wall clock. */
  buildMs: number;
  uploadMs: number;
  downloadMs: number;
}

export type DeviceSummary = Omit<DeviceInfo, 'extensions' | 'imageFormats'>;

/** `timing` and `profile` are missing if the run failed. */
export interface ProfileReport
  extends Pick<RunReport, 'ok' | 'findings' | 'input' | 'passes' | 'reads'>, Partial<LineProfile> {
  request: RunRequest;
  device?: DeviceSummary;
  timing?: ProfileTiming;
  profile?: Profile;
  /** The headers that the sources include. Like the previews, only on request. */
  includes?: SourceFile[];
  previews?: { before?: Preview; after?: Preview };
}
