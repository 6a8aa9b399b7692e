/** The log that an instrumented kernel fills: its layout in 32-bit words, and the device code that writes it. */
import type { Place } from '../facts.js';
import { LINEAR_ID } from './rewriter.js';

/** A suppressed access goes to spare memory that holds the largest vector. In global memory that is the log's start. */
export const SPARE_BYTES = 128;
/** Set once any work-item has read NaN or infinity from an argument. */
export const INPUT_NOT_FINITE = SPARE_BYTES / 4;
export const FIRST_RECORD = INPUT_NOT_FINITE + 1;
/** The tally is a word that each fault uses in its own way. */
export const RECORD = { count: 0, marks: 1, workItem: 2, values: 5, tally: 11, words: 12 };
/** How many numbers in a row the marks can stand for, in whole vectors of a length. */
export const windowOf = (length: number): number => 32 - (32 % length);

/** Marks are facts about all executions of a site, beside its faults. Their meaning depends on the fault. */
export const MARK = { elsewhere: 1, fractional: 2, large: 4, pastByte: 8 };

export type Fault =
  | 'read'
  | 'write'
  | 'misaligned'
  | 'index'
  | 'image-read'
  | 'image-write'
  | 'nan'
  | 'infinity'
  | 'wrap'
  | 'half'
  | 'wide-factor'
  | 'cancellation'
  | 'truncation'
  | 'minus-one'
  | 'remainder'
  | 'row-remainder'
  | 'row-start'
  | 'unfinished-copy'
  | 'border'
  | 'black-tap'
  | 'below-zero'
  | 'clip'
  | 'corners'
  | 'pixels-as-normalized'
  | 'normalized-as-pixels'
  | 'division'
  | 'loop';

/** One fault that can happen at one place. */
export interface Site {
  fault: Fault;
  place: Place;
  /** The code in question. */
  text: string;
  /** The part of it that has the recorded value. */
  operand?: string;
  /** Of the vectors that an offset counts in, or the divisor of a coordinate. */
  length?: number;
  /** Set where a wrap-around spoils the result. That site tallies them for the variable, since later ones may undo them. */
  tallySite?: number | undefined;
  /** The type that receives the value, or is accessed. */
  type?: string;
  /** The kernel's parameter that is concerned. */
  argument?: string | undefined;
  /** Of the image that is accessed outside its bounds. */
  axes?: number;
  /** The recorded value is a float's bits. */
  floating?: boolean;
  /** The kernel names this value itself, so it may well be meant. */
  intended?: boolean;
  /** The kernel tests for infinity. */
  isExpected?: boolean;
}

/** A buffer or array that accesses are held to. */
export interface Region {
  name: string;
  isArgument: boolean;
  elementBytes: number;
}

/**
 * PoCL copies all that follows a barrier for each way that leads to it. With the checks inlined into a few loops that have
 * barriers, it would compile for many minutes. Elsewhere they are inlined, so that the state stays in registers.
 */
export const APART_ON_POCL = `#ifdef POCL_DEVICE_ADDRESS_BITS
#define KS_APART __attribute__((noinline))
#endif
`;

/** `members` are further declarations for the state. */
export function runtime(regions: number, members = ''): string {
  return `
#ifndef KS_APART
#define KS_APART
#endif
typedef struct {
  global uint *log, *flags;
  local char *spare_local;
  char *spare_private;
  uint x, y, z, loop_limit;
  int read_not_finite, diverted;
  ulong base[${regions || 1}], size[${regions || 1}];
  ${members}
} ks_state;
constant long16 ks_spare_constant = (long16)(0);
void ks_start(ks_state *ks);

volatile global uint *ks_record(ks_state *ks, uint site) { return ks->log + ${FIRST_RECORD} + site * ${RECORD.words}; }

void ks_mark(ks_state *ks, uint site, uint mark) {
  volatile global uint *marks = ks_record(ks, site) + ${RECORD.marks};
  if ((*marks & mark) != mark) atomic_or(marks, mark);
}

KS_APART void ks_report(ks_state *ks, uint site, long a, long b, long c) {
  volatile global uint *record = ks_record(ks, site);
  *ks->flags |= 1u << (site & 31);
  if (*record >= 0x80000000u || atomic_inc(record) != 0) return;
  volatile global uint *item = record + ${RECORD.workItem}, *values = record + ${RECORD.values};
  item[0] = ks->x; item[1] = ks->y; item[2] = ks->z;
  values[0] = (uint)a; values[1] = (uint)(a >> 32);
  values[2] = (uint)b; values[3] = (uint)(b >> 32);
  values[4] = (uint)c; values[5] = (uint)(c >> 32);
}

long ks_pair(int2 v) { return (long)upsample((uint)v.y, (uint)v.x); }
`;
}

export const OPENING = `ks_state ks_own, *ks = &ks_own;
long16 ks_spare_private;
ks->log = ks_log;
ks->flags = ks_flags + ${LINEAR_ID};
ks->spare_private = (char *)&ks_spare_private;
ks->x = get_global_id(0); ks->y = get_global_id(1); ks->z = get_global_id(2);
ks->read_not_finite = 0;
ks_start(ks);`;
