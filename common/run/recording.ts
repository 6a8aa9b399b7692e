/**
 * A run, in the detail that it takes to write it out as a program. It is plain data and a graph: a node that several
 * others use is one object, which a structured clone preserves.
 */
import * as z from 'zod';
import type { Value } from '../bindings/expression.js';
import type { Layout, Sample } from '../plan/layout.js';
import type { Memory, PixelFormat } from '../plan/plan.js';
import type { SamplerSettings } from '../source/facts.js';
import type { RunReport } from './report.js';

export const hostCodeTargetSchema = z.enum(['pyopencl', 'opencv', 'c']);
export type HostCodeTarget = z.infer<typeof hostCodeTargetSchema>;

export const HOST_CODE_TARGETS: Record<HostCodeTarget, string> = { pyopencl: 'PyOpenCL', opencv: 'OpenCV C++', c: 'C' };

export type Side = 'width' | 'height';

/** An expression whose names are resolved. `value` is what it came to, unless it depends on the index of an `array`. */
export type Formula = { isFloat: boolean; value?: Value } & (
  | { kind: 'number'; value: Value }
  | { kind: 'index' }
  /** One of C's operators, `?` for the conditional, `int` or `float` for a cast, or the name of a function. */
  | { kind: 'operation'; operator: string; operands: Formula[] }
  /** Of one of the pass's own buffers or images. */
  | { kind: 'size'; side: Side; parameter: string }
  | { kind: 'variable'; name: string; formula: Formula }
  | { kind: 'given'; name: string; given: Given }
);

/** A number that a pass gets from outside. */
export type Given =
  /** One that the user chose. `written` is its binding. */
  | { kind: 'setting'; name: string; value: Value; written: string }
  | { kind: 'size'; side: Side; of: Resource }
  /** Read back from an earlier output, at an offset in bytes. */
  | { kind: 'element'; name: string; value: Value; of: Resource; offset: number; sample: Sample };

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

/** Elements of one type, with a formula for each of their numbers. A half is given as its bits. */
export interface Values {
  layout: Layout;
  leaves: Formula[];
}

export type Start =
  /** It is a copy where the pass changes it, or takes a buffer as an image or an image as a buffer. */
  | { kind: 'given'; resource: Resource; isCopy: boolean }
  | ({ width: Formula; height: Formula } &
      /** Without a pixel it is filled with zeros. */
      (
        | { kind: 'fill'; pixel?: Values }
        | { kind: 'list'; values: Values }
        | { kind: 'array'; item: Formula }
        | { kind: 'gaussian'; sigma: Formula; radius: Formula }
      ));

export type RecordedArgument = { name: string } & (
  | { kind: 'scalar'; sample: Sample; formula: Formula }
  /** A vector or a struct. */
  | { kind: 'composite'; typeName: string; values: Values }
  | { kind: 'local'; bytes: Formula }
  | { kind: 'sampler'; settings: SamplerSettings }
  | { kind: 'same'; parameter: string }
  | {
      kind: 'memory';
      typeName: string;
      memory: Memory;
      start: Start;
      access: 'read' | 'write' | 'read_write';
      /** The output that it changes places with after each repeat. */
      previous?: string;
      /** OpenCV's `step, offset[, rows, cols]` follow it, with the values that OpenCV would pass. */
      matrix?: { hasSize: boolean; wscale: number };
    }
);

export type RecordedMemory = Extract<RecordedArgument, { kind: 'memory' }>;

export interface RecordedLaunch {
  /** Before rounding. */
  global: Formula[];
  /** What each dimension is rounded up to. */
  multiples?: Formula[];
  /** `cv::ocl::Kernel::run` rounds it in the same way. */
  roundsAsOpenCv: boolean;
  local?: Formula[];
  offset?: Formula[];
  repeat?: { count: Formula; flag?: string };
}

export interface RecordedPass {
  name: string;
  kernel: string;
  /** With its includes in it. */
  source: { name: string; text: string };
  definitions: { name: string; value: string | Formula }[];
  options: string;
  arguments: RecordedArgument[];
  launch: RecordedLaunch;
  outputs: { argument: string; resource: Resource }[];
}

export interface Recording {
  deviceName: string;
  passes: RecordedPass[];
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
