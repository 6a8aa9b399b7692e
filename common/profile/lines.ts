/** A profile by line. Its figures are counted by a rewritten kernel, and are no hardware counters. */
import type { Place } from '../source/facts.js';

export const MEMORY_MODEL_NAMES = ['nvidia', 'amd', 'intel'] as const;
export type MemoryModelName = (typeof MEMORY_MODEL_NAMES)[number];

export type LinePlace = Omit<Place, 'column'>;

/** One access in the source. An update, such as `a[i] += 1`, is a read and a write. An atomic is a write. */
export interface MemoryUse {
  space: 'global' | 'local' | 'constant';
  access: 'read' | 'write';
  atomic?: true;
  text: string;
  /** A request is what the lanes of one warp ask for together. */
  requests: number;
  /** Sectors of global memory, passes over the banks of local memory, or different addresses in constant memory. */
  perRequest: number;
  /** What the same bytes would take if they lay side by side. */
  leastPerRequest: number;
  /** Bytes from one lane's address to the next one's, where that is mostly the same. */
  stride?: number;
  /** Asked for by all work-items together. */
  bytes: number;
}

export interface LineRow extends LinePlace {
  pass: string;
  /** By all work-items in all launches. Of several statements on a line, that which runs most. */
  executions: number;
  /** The share of a warp's lanes that run it together. */
  activeLanes?: number;
  operations: number;
  /** Its estimated share of the pass. */
  cost: number;
  memory: MemoryUse[];
  /** Pixels of images that are read or written. */
  imageAccesses?: number;
}

export interface SourceLine extends LinePlace {
  text: string;
}

/** Operations and accesses for each work-item, as means over square cells, row by row. */
export interface CostMap {
  width: number;
  height: number;
  values: number[];
  /** Set where the cells lie over a picture: its size, and a cell's, in pixels. The last cells may reach past it. */
  over?: { width: number; height: number; cellWidth: number; cellHeight: number };
}

export interface Listing {
  language: 'PTX' | 'LLVM IR';
  /** Who made it. */
  origin: string;
  instructions: ({ text: string } & Partial<LinePlace>)[];
}

export interface CountedPass {
  name: string;
  kernel: string;
  /** The functions that the kernel reaches. */
  source: SourceLine[];
  warps: number;
  /** Those whose lanes and addresses were recorded. */
  sampledWarps: number;
  operations: number;
  floatingOperations: number;
  /** What it asks of global memory and images, but no more of an argument than it holds. */
  bytes: number;
  gigaOperationsPerSecond: number;
  /** The roof that it lies under. */
  bound: 'memory' | 'compute';
  shareOfRoof: number;
  costMap?: CostMap;
  listing?: Listing;
}

export interface Peaks {
  gigaOperationsPerSecond: number;
  gigabytesPerSecond: number;
}

export interface Counting {
  model: MemoryModelName;
  peaks: Peaks;
  passes: CountedPass[];
  /** Of the counting kernels' final outputs. It equals the profile's unless work-items race. */
  digest: string;
}

export interface LineProfile {
  lines: LineRow[];
  counting: Counting;
}
