/** What one request of a warp costs on each vendor's GPUs, worked out from its addresses. */
import type { DeviceInfo } from '../device.js';
import { countIn } from '../maps.js';
import type { MemoryModelName, MemoryUse } from '../profile/lines.js';

export interface MemoryModel {
  vendor: string;
  lanes: number;
  /** Global memory moves in aligned pieces of this size. */
  sectorBytes: number;
  /** Of local memory, each a word wide. */
  banks: number;
}

export const MEMORY_MODELS: Record<MemoryModelName, MemoryModel> = {
  nvidia: { vendor: 'NVIDIA', lanes: 32, sectorBytes: 32, banks: 32 },
  amd: { vendor: 'AMD', lanes: 64, sectorBytes: 64, banks: 32 },
  intel: { vendor: 'Intel', lanes: 16, sectorBytes: 64, banks: 16 },
};

export const WORD_BYTES = 4;

/** A GPU's own vendor's, and otherwise the one that was held against hardware counters. */
export function usualModelOf({ type, vendor }: Pick<DeviceInfo, 'type' | 'vendor'>): MemoryModelName {
  if (type !== 'gpu') return 'nvidia';
  return /\bAMD\b|Advanced Micro/i.test(vendor) ? 'amd' : /intel/i.test(vendor) ? 'intel' : 'nvidia';
}

/** The active lanes in rising order, each with its address. */
export interface Request {
  count: number;
  lanes: Uint8Array;
  addresses: Uint32Array;
  bytes: number;
}

export interface RequestCost {
  taken: number;
  least: number;
}

/** The aligned pieces that the lanes from `first` up to `end` touch. */
function piecesOf({ addresses, bytes }: Request, size: number, first: number, end: number): number[] {
  const pieces: number[] = [];
  let highest = -1;
  for (let i = first; i < end; i++) {
    const last = Math.floor((addresses[i]! + bytes - 1) / size);
    for (let piece = Math.floor(addresses[i]! / size); piece <= last; piece++) {
      if (piece > highest || pieces.lastIndexOf(piece) < 0) pieces.push(piece);
      highest = Math.max(highest, piece);
    }
  }
  return pieces;
}

const differentAddresses = (request: Request): number => piecesOf({ ...request, bytes: 1 }, 1, 0, request.count).length;

function mostAlike(values: Iterable<number>): number {
  const counts = new Map<number, number>();
  for (const value of values) countIn(counts, value);
  return Math.max(...counts.values());
}

/** Atomics on one address take turns. */
export const turnsOf = ({ addresses, count }: Request): number => mostAlike(addresses.subarray(0, count));

function sectorsOf(request: Request, { sectorBytes }: MemoryModel): RequestCost {
  const taken = piecesOf(request, sectorBytes, 0, request.count).length;
  return { taken, least: Math.min(taken, Math.ceil((differentAddresses(request) * request.bytes) / sectorBytes)) };
}

/** As many lanes go at once as the banks can serve. Lanes that want one word share a pass, unless they are atomic. */
function passesOf(request: Request, { banks }: MemoryModel, isAtomic: boolean): RequestCost {
  const { count, lanes, addresses, bytes } = request;
  const atOnce = Math.max(1, Math.floor(banks / Math.ceil(bytes / WORD_BYTES)));
  const cost = { taken: 0, least: 0 };
  for (let first = 0, end = 0; first < count; first = end) {
    while (end < count && Math.floor(lanes[end]! / atOnce) === Math.floor(lanes[first]! / atOnce)) end++;
    const words = isAtomic
      ? Array.from(addresses.subarray(first, end), (address) => Math.floor(address / WORD_BYTES))
      : piecesOf(request, WORD_BYTES, first, end);
    cost.taken += mostAlike(words.map((word) => word % banks));
    cost.least += Math.ceil(words.length / banks);
  }
  return cost;
}

export function costOf(
  request: Request,
  { space, atomic }: Pick<MemoryUse, 'space' | 'atomic'>,
  model: MemoryModel,
): RequestCost {
  if (space === 'constant') return { taken: differentAddresses(request), least: 1 };
  return space === 'global' ? sectorsOf(request, model) : passesOf(request, model, atomic ?? false);
}

/** A row that starts between two sectors takes one or two more, which no change of the kernel avoids. */
export function isWasteful({ space, perRequest, leastPerRequest }: MemoryUse): boolean {
  if (space === 'global') return perRequest >= 1.75 * leastPerRequest && perRequest >= leastPerRequest + 3;
  return perRequest >= (space === 'local' ? 1.9 : 4) * leastPerRequest;
}
