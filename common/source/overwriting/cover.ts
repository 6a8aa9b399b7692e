/** Whether a set of stores leaves no byte out. */
import { rangeIn, type Affine, type Box } from './affine.js';

const MAX_RUNS = 100_000;

/** Every work-item of the box writes `bytes` bytes from its `offset` on. */
export interface Store {
  parameter: string;
  box: Box;
  offset: Affine;
  bytes: number;
}

/** Stores that each work-item makes side by side, such as a pixel's channels, become one. */
function joined(stores: Store[]): Store[] {
  const open = new Map<string, Store>();
  const result: Store[] = [];
  for (const store of stores.toSorted((a, b) => a.offset.base - b.offset.base)) {
    const key = `${store.box.join()} ${store.offset.steps.join()}`;
    const before = open.get(key);
    const gap = before ? store.offset.base - before.offset.base : Infinity;
    if (before && gap <= before.bytes) before.bytes = Math.max(before.bytes, gap + store.bytes);
    else result.push(open.set(key, { ...store }).get(key)!);
  }
  return result;
}

/** The unbroken stretches that a store writes, or none if they are too many to list. */
function runsOf({ box, offset, bytes }: Store): [number, number][] {
  const axes = offset.steps.map((step, i) => ({ step: Math.abs(step), count: box[i]![1] - box[i]![0] + 1 }));
  let [starts, length] = [[rangeIn(box, offset)[0]], bytes];
  for (const { step, count } of axes.sort((a, b) => a.step - b.step)) {
    if (step <= length) length += step * (count - 1);
    else if (starts.length * count > MAX_RUNS) return [];
    else starts = starts.flatMap((start) => Array.from({ length: count }, (_, i) => start + i * step));
  }
  return starts.map((start) => [start, start + length]);
}

export function covers(stores: Store[], bytes: number): boolean {
  let end = 0;
  for (const [from, to] of joined(stores)
    .flatMap(runsOf)
    .sort(([a], [b]) => a - b)) {
    if (from > end) break;
    end = Math.max(end, to);
  }
  return end >= bytes;
}
