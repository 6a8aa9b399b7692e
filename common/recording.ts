/**
 * A run's plans, with the pixels that they start from: all that it takes to write the run out as a program. A resource
 * that several passes use is one object, which a structured clone preserves.
 */
import * as z from 'zod';
import type { SourceId } from './bindings/formula.js';
import { nameOfOutput } from './ids.js';
import type { Memory, PassPlan, PixelFormat } from './plan/plan.js';
import type { RunReport } from './run/report.js';

export const HOST_CODE_TARGETS = {
  pyopencl: 'PyOpenCL',
  opencv: 'OpenCV C++',
  c: 'C',
};

export type HostCodeTarget = keyof typeof HOST_CODE_TARGETS;
export const hostCodeTargetSchema = z.enum(Object.keys(HOST_CODE_TARGETS) as HostCodeTarget[]);

/** How each sample of a pixel follows from a pixel of another format. */
export interface Recast {
  from: PixelFormat;
  to: PixelFormat;
  /** One of the stored samples, or red, green and blue for their luma. */
  lanes: ({ from: number[] } | { constant: number })[];
  scale: number;
  offset: number;
  /** Values are rounded and clamped to this. */
  range?: readonly [number, number];
}

/** A buffer or image that outlives a pass. */
export type Resource = { name: string; memory: Memory } & (
  | { kind: 'file'; bytes: Uint8Array; binding: string }
  | { kind: 'output' }
  | { kind: 'converted'; from: Resource; recast: Recast }
);

export interface RecordedPass {
  name: string;
  /** The passes of one step share their settings. */
  step: number;
  plan: PassPlan;
  /** With its includes in it. */
  source: { name: string; text: string };
  options: string;
  /** By argument: the pictures and earlier outputs that it starts with. */
  starts: Map<string, Resource>;
  /** By the argument that owns the memory. */
  outputs: Map<string, Resource>;
  /** The same for the passes of one loop. */
  loop?: string;
  /** By argument: the output that it takes from the round before. */
  carried: Map<string, Resource>;
  /** Its function makes its outputs as they start, and launches nothing. */
  onlyFills?: true;
}

export const keyOfSource = ({ ref, region }: SourceId): string =>
  ref.kind === 'earlier' ? nameOfOutput(ref) : JSON.stringify([ref, region]);

export interface Recording {
  deviceName: string;
  passes: RecordedPass[];
  /** The first resource that holds each picture or output, in whatever format, by `keyOfSource`. */
  holders: Map<string, Resource>;
  /** The passes that were off, or whose condition did not hold. */
  skipped: string[];
  /** `recast` takes the memory's samples to those that a result has. */
  results: { name: string; resource: Resource; recast?: Recast }[];
}

/** The recording is missing if the run failed. */
export type RecordedReport = RunReport & { recording?: Recording };

export interface Exported {
  folder: string;
  /** By their paths in the folder. */
  files: string[];
  /** The file that the program writes for each output. */
  outputs: { name: string; file: string }[];
}

export type ExportReport = RunReport & { exported?: Exported };
