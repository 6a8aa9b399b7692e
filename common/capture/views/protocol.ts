/** What the window asks about a capture. One can have a million calls, so the page gets only those on show. */
import * as z from 'zod';
import type { Outcome } from '../../findings/failure.js';
import type { Finding, Severity } from '../../findings/finding.js';
import type { TextTable } from '../../profile/tables.js';
import type { Frame } from '../format/schema.js';
import type { CallRow, LaunchSummary } from './calls.js';
import type { Activity, Span, Timeline } from './timeline.js';

const index = z.int().nonnegative();
const few = index.max(4096);

/** The form's texts, as they are typed. An empty one is its default. */
const orderSchema = z.strictObject({
  program: z.string().min(1),
  arguments: z.string(),
  folder: z.string(),
  output: z.string(),
  kernels: z.string(),
  launches: z.string(),
  contents: z.boolean(),
  check: z.boolean(),
});

const querySchema = z.strictObject({
  words: z.string(),
  kind: z.enum(['all', 'commands', 'launches', 'builds', 'problems']),
  /** Only the history of this memory object. */
  memory: index.optional(),
});

export type CaptureOrder = z.infer<typeof orderSchema>;
export type CallQuery = z.infer<typeof querySchema>;

export interface CaptureSummary extends Pick<Timeline, 'ms' | 'shares'> {
  folder: string;
  command: string[];
  /** `ended with status 0`. */
  ending: string;
  calls: number;
  launches: number;
  memories: number;
  lanes: string[];
  kernels: TextTable;
  findings: Finding[];
}

export interface ListedCall extends CallRow {
  /** Since the first call. */
  atMs: number;
  /** On the device for a command, and otherwise in the driver. */
  ms?: number;
  activity: Activity;
  /** Of the worst finding that is first of all about it. */
  severity?: Severity;
  /** What it does to the memory whose history is listed. */
  deed?: string;
}

export interface ListedMemory {
  id: number;
  name: string;
  about: string;
  made: number;
  writes: number;
  reads: number;
}

export interface Stretch<Row> {
  total: number;
  start: number;
  rows: Row[];
}

export interface MemoryUse extends Pick<ListedMemory, 'id' | 'name' | 'about'> {
  deed: string;
  writtenBy?: CallRow;
  readBy?: CallRow;
}

export interface SourceExcerpt {
  firstLine: number;
  lines: string[];
  /** The file is newer than the capture. */
  hasChanged: boolean;
}

export interface CallDetails extends ListedCall {
  stack: Frame[];
  /** Its parameters as recorded. For a launch, its arguments come first. */
  facts: [name: string, value: string][];
  log?: string;
  launch?: LaunchSummary;
  memories: MemoryUse[];
  /** The places of its findings in the summary's. */
  findings: number[];
  spans: (Span & { lane: number })[];
}

/** All but the first few are about the capture that is open. */
export interface CaptureApi {
  /** Runs the program, and sends `capture-output` on the way. */
  captureProgram(order: CaptureOrder): Promise<Outcome<CaptureSummary>>;
  /** Ends the program, or a check or replay. */
  stopCapture(): Promise<void>;
  isCapture(path: string): Promise<boolean>;
  openCapture(path: string): Promise<Outcome<CaptureSummary>>;
  closeCapture(): Promise<void>;
  listCalls(query: CallQuery, start: number, count: number): Promise<Stretch<ListedCall>>;
  /** -1 if the query leaves it out. */
  findCall(query: CallQuery, call: number): Promise<number>;
  listMemories(start: number, count: number): Promise<Stretch<ListedMemory>>;
  callDetails(call: number): Promise<CallDetails>;
  /** Around a frame of the call's stack. Nothing where the file is not here. */
  hostSource(call: number, depth: number): Promise<SourceExcerpt | undefined>;
  /** For each lane, with those narrower than a column joined. */
  captureSpans(fromMs: number, toMs: number, columns: number): Promise<Span[][]>;
  /** The path of a launch's project, which counts as chosen from then on. */
  launchProject(call: number): Promise<Outcome<string>>;
  checkCapture(): Promise<Outcome<CaptureSummary>>;
  replayCapture(device: string): Promise<Outcome<CaptureSummary & { verdict: string }>>;
  writeCaptureReport(path: string): Promise<Outcome<void>>;
}

export const CAPTURE_SCHEMAS: { [M in keyof CaptureApi]: z.ZodType<Parameters<CaptureApi[M]>> } = {
  captureProgram: z.tuple([orderSchema]),
  stopCapture: z.tuple([]),
  isCapture: z.tuple([z.string()]),
  openCapture: z.tuple([z.string()]),
  closeCapture: z.tuple([]),
  listCalls: z.tuple([querySchema, index, few]),
  findCall: z.tuple([querySchema, index]),
  listMemories: z.tuple([index, few]),
  callDetails: z.tuple([index]),
  hostSource: z.tuple([index, index]),
  captureSpans: z.tuple([z.number(), z.number(), index.min(1).max(16384)]),
  launchProject: z.tuple([index]),
  checkCapture: z.tuple([]),
  replayCapture: z.tuple([z.string()]),
  writeCaptureReport: z.tuple([z.string()]),
};
