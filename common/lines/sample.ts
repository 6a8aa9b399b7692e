/** Chooses the warps whose events are recorded, and sums up what they show. */
import { countIn } from '../maps.js';
import { isAtomic } from '../source/syntax/builtins.js';
import type { Access } from '../source/analysis/accesses.js';
import type { CountedKernel } from '../source/variants/count/counted-kernel.js';
import { REEL, STRIPES, TOTAL } from '../source/variants/count/counters.js';
import { Lockstep } from './lockstep.js';
import { costOf, turnsOf, type MemoryModel, type Request } from './memory-models.js';

/** The events that are recorded of one pass, unless that gives too few warps. */
const EVENTS = 1 << 18;
const LEAST_WARPS = 128;
const MOST_EVENTS = 1 << 22;
const MOST_IN_WARP = 1 << 21;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export interface Totals {
  /** How often each block ran. */
  runs: number[];
  /** For each block that ran, a warp that ran it. */
  witnesses: (number | undefined)[];
}

export function totalsIn(words: Uint32Array, blocks: number): Totals {
  const totals: Totals = { runs: new Array<number>(blocks).fill(0), witnesses: [] };
  for (let at = 0; at < STRIPES * blocks; at++) {
    const total = words.subarray(at * TOTAL.words);
    totals.runs[at % blocks]! += total[TOTAL.low]! + 2 ** 32 * total[TOTAL.high]!;
    if (total[TOTAL.witness]) totals.witnesses[at % blocks] = total[TOTAL.witness]! - 1;
  }
  return totals;
}

interface Reel {
  warp: number;
  /** In words, on the tape. */
  start: number;
  capacity: number;
  /** It was chosen for a rare block, and would give a false picture of the common ones. */
  isWitness: boolean;
}

export interface Sample {
  reels: Reel[];
  /** The warps that ran. */
  warps: number;
  /** The most events that a work-item records in a launch. */
  limit: number;
  tapeWords: number;
}

/** `events` has each warp's. The choice is spread evenly over the launch, in step with none of its rows. */
export function chooseSample(events: Uint32Array, { witnesses }: Totals, lanes: number): Sample {
  const ran: number[] = [];
  for (let warp = 0; warp < events.length; warp++) if (events[warp]) ran.push(warp);
  const sizeOf = (warp: number) => Math.min(events[warp]!, MOST_IN_WARP);
  const mean = ran.reduce((sum, warp) => sum + sizeOf(warp), 0) / ran.length;
  const count = Math.min(ran.length, Math.floor(Math.max(EVENTS / mean, Math.min(LEAST_WARPS, MOST_EVENTS / mean))));
  const chosen = new Set(
    Array.from(
      { length: count },
      (_, i) => ran[count < ran.length ? Math.floor(((i + (((i + 1) * GOLDEN) % 1)) * ran.length) / count) : i]!,
    ),
  );
  let spare = MOST_EVENTS;
  const rare = [...new Set(witnesses)].filter(
    (warp): warp is number => warp !== undefined && !chosen.has(warp) && (spare -= sizeOf(warp)) > 0,
  );
  // A start of 0 means that a warp has no reel.
  let tapeWords = 1;
  const reels = [...chosen, ...rare].map((warp) => {
    // A race may give the second launch more events than the first.
    const reel = {
      warp,
      start: tapeWords,
      capacity: Math.ceil(1.125 * sizeOf(warp)) + lanes,
      isWitness: !chosen.has(warp),
    };
    tapeWords += REEL.entries + 2 * reel.capacity;
    return reel;
  });
  const isCut = reels.some(({ warp }) => events[warp]! > MOST_IN_WARP);
  return { reels, warps: ran.length, limit: isCut ? MOST_IN_WARP / lanes : MOST_IN_WARP, tapeWords };
}

/** Of one event, summed over the times that a sampled warp came to it. */
export interface Tally {
  requests: number;
  lanes: number;
  taken: number;
  least: number;
  /** Of atomics on one address. */
  turns: number;
  bytes: number;
  /** How often each distance lay between the addresses of the first two lanes. */
  strides: Map<number, number>;
  /** A few of its requests, if they are for local memory. */
  examples: Request[];
}

export const atomicityOf = ({ node }: Access): true | undefined =>
  (node.kind === 'call' && isAtomic(node.name)) || undefined;

/** By event. */
export function tallyTape(
  { blocks, events }: CountedKernel,
  { reels }: Sample,
  tape: Uint32Array,
  model: MemoryModel,
): (Tally | undefined)[] {
  const uses = new Map(
    blocks.flatMap(({ accesses }) =>
      accesses.map(({ event, space, access }) => [event, { space, atomic: atomicityOf(access) }]),
    ),
  );
  const lockstep = new Lockstep(events);
  const [usual, rare]: [Tally[], Tally[]] = [[], []];
  for (const { start, isWitness } of reels) {
    const tallies = isWitness ? rare : usual;
    lockstep.play(tape.subarray(start), (event, request) => {
      const { count, addresses, bytes } = request;
      const tally = (tallies[event] ??= {
        requests: 0,
        lanes: 0,
        taken: 0,
        least: 0,
        turns: 0,
        bytes,
        strides: new Map(),
        examples: [],
      });
      tally.requests++;
      tally.lanes += count;
      const use = uses.get(event);
      if (!use) return;
      const { taken, least } = costOf(request, use, model);
      tally.taken += taken;
      tally.least += least;
      if (use.atomic) tally.turns += turnsOf(request);
      // Ever further apart, and out of step with loops.
      if (use.space === 'local' && tally.requests > tally.examples.length ** 3)
        tally.examples.push({ count, bytes, lanes: request.lanes.slice(), addresses: addresses.slice(0, count) });
      const stride = (addresses[1]! - addresses[0]!) | 0;
      if (count > 1) countIn(tally.strides, stride);
    });
  }
  return events.map((_, event) => usual[event] ?? rare[event]);
}
