/** One request run over many pictures: what is asked, what is told on the way, and how it went. */
import * as z from 'zod';
import type { Finding } from '../findings/finding.js';
import { picksSchema } from '../picks.js';
import { rawLayoutSchema } from '../references.js';
import { checkOptionsSchema, runRequestSchema } from './request.js';

export const batchRequestSchema = z.strictObject({
  /** Its `input` is left aside. Relative paths below start from its `folder`. */
  run: runRequestSchema,
  /** Files, folders, and names with `*` or `?`. */
  inputs: z.array(z.string().min(1)).min(1),
  /** By default each input is run whole. */
  page: z.union([z.int().nonnegative(), z.literal('all')]).optional(),
  raw: rawLayoutSchema.optional(),
  picks: picksSchema.optional(),
  /** `name` is by default the result. `path` is a pattern, or one .csv file that gathers a table. */
  outputs: z.array(z.strictObject({ name: z.string().optional(), path: z.string().min(1) })),
  /** A folder that the outputs' paths start from, and may not leave. */
  within: z.string().optional(),
  /** Its reference's path may be a pattern. */
  options: checkOptionsSchema.optional(),
  resume: z.boolean().optional(),
  /** Replaces files that no batch wrote, or that have changed since. Never one that is read. */
  overwrite: z.boolean().optional(),
  watch: z.boolean().optional(),
  /** `index` counts from 1. */
  shard: z.strictObject({ index: z.int().positive(), count: z.int().positive() }).optional(),
});
export type BatchRequest = z.infer<typeof batchRequestSchema>;
export type Destination = BatchRequest['outputs'][number];

/** In pictures: one for each input, or for each page. */
export interface BatchCounts {
  /** An estimate while some stacks have not been opened. */
  total: number;
  done: number;
  /** Finished by an earlier batch. */
  skipped: number;
  failed: number;
}

export interface BatchProgress extends BatchCounts {
  secondsLeft?: number;
}

export interface BatchFailure {
  input: string;
  page?: number;
  /** Their messages name the input. */
  findings: Finding[];
}

export interface BatchReport extends BatchCounts {
  ok: boolean;
  cancelled: boolean;
  failures: BatchFailure[];
  /** Why the batch was refused or ended early, and each warning and note once, with its `count`. */
  findings: Finding[];
  seconds: number;
  device?: { index: number; name: string };
}

export interface BatchObserver {
  /** Cancels the batch, or ends its watch. */
  signal?: AbortSignal;
  onProgress?: (progress: BatchProgress) => void;
  onFailure?: (failure: BatchFailure) => void;
  /** What the kernels printed for one picture. */
  onPrinted?: (text: string) => void;
}

export const settledOf = ({ done, skipped, failed }: BatchCounts): number => done + skipped + failed;

export function durationText(seconds: number): string {
  if (seconds < 59.5) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Such as `7 of 12 done, 3 skipped, 2 failed`. */
export function countsText({ total, done, skipped, failed }: BatchCounts): string {
  return [`${done} of ${total} done`, skipped && `${skipped} skipped`, failed && `${failed} failed`]
    .filter(Boolean)
    .join(', ');
}

export const progressText = (progress: BatchProgress): string =>
  countsText(progress) +
  (progress.secondsLeft ? `, ${durationText(Math.ceil(progress.secondsLeft)).replace('.0', '')} left` : '');
