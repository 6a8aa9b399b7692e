/** The recorded run of one work-item, as the command line, the library and the window all get it. */
import * as z from 'zod';
import { pictureRefSchema } from '../references.js';
import type { Job } from '../run/host-protocol.js';
import type { RunReport } from '../run/report.js';
import type { CheckOptions } from '../run/request.js';

export const MAX_WATCHES = 16;
export const MAX_WATCH_LENGTH = 1000;

const index = z.int().nonnegative().max(0xffffffff);

export const traceOptionsSchema = z.strictObject({
  /** A pixel of the output, or with `x` alone a row of a table. */
  at: z.strictObject({ x: index, y: index.optional(), z: index.optional() }).optional(),
  /** By default the result, or with `pass` the first output of that. */
  output: z.string().optional(),
  pass: z.string().optional(),
  /** Global ids. By default the first work-item that writes the pixel. */
  workItem: z.array(index).min(1).max(3).optional(),
  /** For a work-item without a pixel, in a pass that runs on each slice. */
  slice: index.optional(),
  /** Which launch of a pass that repeats, from 0. By default the last that writes the pixel. */
  inRepeat: index.optional(),
  /** Which round of the pass's loop, from 0. By default the last. */
  inRound: index.optional(),
  /** Expressions to work out after each step at which their variables are in scope. */
  watch: z.array(z.string().max(MAX_WATCH_LENGTH)).max(MAX_WATCHES).optional(),
});

export const traceRequestSchema = traceOptionsSchema.extend({
  /** In place of `at`: the first pixel of a finding's mask. */
  within: pictureRefSchema.optional(),
  /** All work-items run, and the report has the outputs of the traced pass. */
  keepsOutputs: z.boolean().optional(),
});

export type TraceOptions = z.infer<typeof traceOptionsSchema>;
export type TraceRequest = z.infer<typeof traceRequestSchema>;

/**
 * Vectors and arrays are lists, and structs objects. Text stands for a pointer (`&src[12]`) and for what JSON has no
 * number for: `NaN`, `Infinity`, and integers past 2⁵³. Null is what nothing has set.
 */
export type Value = number | string | null | Value[] | { [member: string]: Value };

export interface TracedAccess {
  mode: 'read' | 'write';
  space: 'global' | 'constant' | 'local' | 'private' | 'image';
  /** The kernel's parameter or the array. */
  name: string;
  /** Such as `src[1290]`, `tile[3][4]`, `spots[2].at.y`, `((uchar *)src)[13]` or `src(2.5, 7)`. */
  element: string;
  /** The whole element that it starts in, where it is a member or goes through a cast: `spots[2]`. */
  cell?: string;
  /** Missing for an asynchronous copy. */
  value?: Value;
  /** Of a read from a tile in local memory: the argument that the cell was loaded from. `pixel` then lies in that. */
  loadedFrom?: string;
  /** Where the memory is a picture: x, y and z. */
  pixel?: [number, number, number];
  /** It left its memory, and was held back. */
  isStray?: true;
}

/** An asynchronous copy, which the whole work-group makes. */
export type GroupCopy = { line: number; step: number };

export interface SourceRange {
  /** Set in a header. */
  file?: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A statement or a condition, as things stand after it. One with calls is a step before each call, and one at its end. */
export interface TraceStep extends SourceRange {
  kind: 'enter' | 'statement' | 'condition' | 'barrier';
  function: string;
  /** The calls that it lies inside. */
  depth: number;
  /** It goes on with a statement whose call has returned. */
  resumes?: true;
  /** Its place in the trace's `scopes`. */
  scope: number;
  /** The variables that it set. */
  values: Record<string, Value>;
  /** For a struct among them, the members that it set, unless it set the whole. */
  members?: Record<string, string[]>;
  /** Of a condition, or what a `switch` chooses by. */
  outcome?: boolean | Value;
  returned?: Value;
  accesses?: TracedAccess[];
  /** By their expressions, the watches that were worked out after it. */
  watches?: Record<string, Value>;
  /** At a barrier: each local array and variable. */
  local?: Record<string, Value>;
  /** In the same shape, down to whole elements: the place in the group, row by row, of the work-item that last wrote each, or a `GroupCopy`. */
  localWriters?: Record<string, Value>;
}

export interface TracedVariable {
  /** Tells variables of one name apart. */
  id: number;
  name: string;
  type: string;
}

/** One run of a loop. Its rounds give the first and the last step of its body. */
export interface TracedLoop {
  line: number;
  depth: number;
  first: number;
  last: number;
  rounds: { first: number; last: number }[];
}

export interface TracedMemory {
  name: string;
  width: number;
  height: number;
  depth: number;
  /** `input` for the picture that the pass works on. */
  role: 'input' | 'output' | 'other';
  /** The earlier pass's output that it holds. */
  from?: string;
}

export interface Trace {
  pass: string;
  /** The pass's place in the request, and its `// @pass` name. */
  step: number;
  inner?: string;
  kernel: string;
  output?: string;
  at?: { x: number; y: number; z: number };
  /** Set where the pass runs on each slice, where it repeats, and where it is in a loop. */
  slice?: number;
  repeat?: number;
  round?: number;
  workItem: number[];
  localId: number[];
  group: number[];
  localSize: number[];
  /** The work-items that write the pixel, in the order of the launch. `count` includes those that are not listed. */
  writers?: { count: number; workItems: number[][] };
  steps: TraceStep[];
  /** The work-item ran on after the last step. */
  isCut: boolean;
  scopes: TracedVariable[][];
  loops: TracedLoop[];
  watches: { expression: string; problem?: string }[];
  /** The pass's pictures. */
  memories: TracedMemory[];
}

export interface TraceJob extends Job {
  kind: 'trace';
  options?: CheckOptions & { trace: TraceRequest };
}

export interface TraceReport extends RunReport {
  trace?: Trace;
}
