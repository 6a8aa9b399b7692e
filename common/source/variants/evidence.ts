import type { Finding } from '../../findings/finding.js';
import type { Region, Site } from './log.js';

/** What was logged for one site. The values are those of its first fault. */
export interface Evidence extends Site {
  a: number;
  b: number;
  c: number;
  /** The halves of a, b and c, as ints and as floats. */
  ints: Int32Array;
  floats: Float32Array;
  marks: number;
  tally: number;
  count: number;
  /** How often it happened for each work-item. */
  share: number;
  /** It happened in at least half as many cases as there are work-items. */
  isUsual: boolean;
  region: Region | undefined;
}

export type Wording = Pick<Finding, 'severity' | 'code' | 'message' | 'fix' | 'argument'>;

export const short = (value = NaN): string => String(Number(value.toPrecision(6)));
