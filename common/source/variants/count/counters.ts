/** The device code of a counting kernel, and the layout of its buffers in 32-bit words. */
import { LINEAR_ID, SELDOM } from '../rewriter.js';

/** Work-groups share the totals out over this many copies, so that they seldom wait for one another. */
export const STRIPES = 64;
/** For each stripe and block: a 64-bit count, and one more than the number of some warp that ran the block. */
export const TOTAL = { low: 0, high: 1, witness: 2, words: 3 };

/** A warp's part of the tape starts with these. Each entry is then a packed word and an address. */
export const REEL = { length: 0, capacity: 1, entries: 2 };
export const ENTRY = { laneMask: 63, eventShift: 6, eventMask: 0xffff, bytesShift: 22, mostBytes: 1023 };
/** The event that ends the entries of a work-item that had too many. */
export const CUT = ENTRY.eventMask;

/** A warp's count of events stops growing here. */
const PLENTY = '0x40000000u';

/** Taken after the kernel's own. With a `ks_limit` of 0 it counts, and otherwise it records so many events at most. */
export const PARAMETERS = [
  ...['totals', 'warps', 'cells', 'tape'].map((name) => `global uint *ks_${name}`),
  'uint ks_limit',
  'uint4 ks_grid',
];

/** How work-items fall into warps. Where the launch states no local size and the kernel asks for none, they go in order. */
export interface Warping {
  lanes: number;
  byGroup: boolean;
}

export const runtime = (blocks: number): string => `${SELDOM}
typedef struct { global uint *reel; uint lane, warp, events, limit, n[${blocks}]; } ks_state;

KS_SELDOM void ks_record(volatile global uint *reel, uint word, uint address) {
  if (reel[${REEL.length}] > reel[${REEL.capacity}]) return;
  uint at = atomic_inc(reel + ${REEL.length});
  if (at >= reel[${REEL.capacity}]) return;
  reel[${REEL.entries} + 2 * at] = word;
  reel[${REEL.entries} + 2 * at + 1] = address;
}

ks_state *ks_note(ks_state *ks, uint event, uint bytes, uint address) {
  if (ks->events++ < ks->limit)
    ks_record(ks->reel, ks->lane | event << ${ENTRY.eventShift} | min(bytes, ${ENTRY.mostBytes}u) << ${ENTRY.bytesShift}, address);
  return ks;
}

void ks_count(ks_state *ks, uint block, uint event) { ks->n[block]++; ks_note(ks, event, 0, 0); }

void ks_add(volatile global uint *total, ulong amount) {
  uint low = (uint)amount, high = (uint)(amount >> 32) + (atomic_add(total, low) > ~low);
  if (high) atomic_add(total + 1, high);
}

void ks_total(global uint *total, uint count, uint warp) {
  if (!count) return;
  ks_add(total, count);
  total[${TOTAL.witness}] = warp + 1;
}
`;

export function opening({ lanes, byGroup }: Warping): string {
  const place = byGroup
    ? `uint ks_item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
uint ks_size = get_local_size(0) * get_local_size(1) * get_local_size(2);
ks->warp = ks_group * ((ks_size + ${lanes - 1}) / ${lanes}) + ks_item / ${lanes};`
    : `size_t ks_item = ${LINEAR_ID};
ks->warp = ks_item / ${lanes};`;
  return `ks_state ks_own = {0}, *ks = &ks_own;
uint ks_group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
${place}
ks->lane = ks_item % ${lanes};
if (ks_limit && ks_warps[ks->warp]) { ks->reel = ks_tape + ks_warps[ks->warp]; ks->limit = ks_limit; }`;
}

/** `work` is what one run of each block adds to the cost map. `ks_grid` holds a row's length, the rows, a cell's side and the cells across. */
export function closing(work: number[], leaveEvent: number): string {
  const totals = work.map((_, block) => `ks_total(ks_row + ${block * TOTAL.words}, ks->n[${block}], ks->warp);`);
  return `ks_note(ks, ${leaveEvent}, 0, 0);
if (ks->limit && ks->events > ks->limit) ks_record(ks->reel, ks->lane | ${CUT}u << ${ENTRY.eventShift}, 0);
if (!ks_limit) {
  global uint *ks_row = ks_totals + ks_group % ${STRIPES} * ${work.length * TOTAL.words};
  ${totals.join('\n  ')}
  if (ks_warps[ks->warp] < ${PLENTY}) atomic_add(ks_warps + ks->warp, min(ks->events, ${PLENTY} / 64));
  uint ks_at = ${LINEAR_ID}, ks_x = ks_at % ks_grid.x, ks_y = ks_at / ks_grid.x % ks_grid.y;
  ks_add(ks_cells + 2 * (ks_y / ks_grid.z * ks_grid.w + ks_x / ks_grid.z), ${work.map((each, block) => `${each}ul * ks->n[${block}]`).join(' + ')});
}`;
}
