/** What the tuner is asked, and what it answers. */
import * as z from 'zod';
import type { Change } from '../profile/baseline.js';
import type { Summary } from '../profile/statistics.js';

export const DEFAULT_BUDGET_SECONDS = 60;
export const MAX_BUDGET_SECONDS = 86_400;
export const MAX_VALUES = 256;

export const tuneOptionsSchema = z.strictObject({
  /** Tuning ends after this long, in the middle of a trial if need be. The start is always tried. */
  budgetSeconds: z.number().positive().max(MAX_BUDGET_SECONDS).optional(),
  /** Tries every configuration, however many there are. */
  exhaustive: z.boolean().optional(),
  /** The values to try for a definition, in place of those on its `// @param` line. */
  values: z.record(z.string(), z.array(z.string().min(1)).min(1).max(MAX_VALUES)).optional(),
  /** The local sizes to try. An empty list leaves the local size alone. */
  localSizes: z.array(z.array(z.int().positive()).min(1).max(3)).max(MAX_VALUES).optional(),
  /** The compiler's options to try, one entry at a time. By default those that speed up floats. An empty list tries none. */
  optionSets: z.array(z.string().min(1)).max(MAX_VALUES).optional(),
  /** Conditions that a configuration must meet, beside the source's `// @require` lines. */
  require: z.array(z.string()).optional(),
  /** The largest difference from the first output that passes. By default none for integers, and rounding for floats. */
  tolerance: z.number().nonnegative().optional(),
  /** Another seed gives another order of search. */
  seed: z.int().optional(),
});
export type TuneOptions = z.infer<typeof tuneOptionsSchema>;

/** One thing that the tuner varies. */
export type Axis = {
  /** `TILE`, `local_width` or `options`, after the step's or the pass's name where there are several. */
  name: string;
  /** Its place in the request's `passes`. */
  step: number;
  values: string[];
} & (
  | { kind: 'definition'; definition: string }
  | { kind: 'local'; dimension: number; inner?: string }
  | { kind: 'options' }
);

/** By the axis's name. A local size that is left to the driver has no values. */
export type Configuration = Record<string, string>;

export type TrialStatus = 'ok' | 'wrong' | 'build failed' | 'refused' | 'crashed' | 'hung';

export interface Trial {
  configuration: Configuration;
  status: TrialStatus;
  /** All passes together. */
  kernelMs?: Summary;
  /** Why it failed. */
  reason?: string;
  /** The largest between its outputs and the start's. Missing if it gave none. */
  difference?: number;
  /** The median of one whose build options move the output too far. */
  rejectedMs?: number;
  /** Why it is not the best, though its time is shorter. */
  passedOver?: string;
  /** When it had been tried, from the start of tuning. */
  atSeconds: number;
}

export interface TuneResult {
  axes: Axis[];
  /** The configurations that meet the constraints. A pipeline's passes are tuned in turn, so theirs add up. */
  size: number;
  /** How many trials there will be, if the budget allows. */
  planned: number;
  /** In the order of trying. The first is the starting configuration. */
  trials: Trial[];
  /** A place in `trials`. */
  best: number;
  /** Of the best against the start. */
  change: Change;
  seconds: number;
  budgetSeconds: number;
  tolerance?: number;
  /** `searched` means that the search chose a part of the configurations, and has tried it. */
  state: 'running' | 'exhausted' | 'searched' | 'out of time' | 'stopped';
}
