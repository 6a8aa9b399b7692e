/** The receiving side of another process's shared pages. An array is its own for as long as it can be reached. */
import { LRUCache } from 'lru-cache';
import { SAMPLE_ARRAYS, sampleCountOf } from '../../common/picture.js';
import type { Delivered, Stored } from '../../common/run/host-protocol.js';
import { canShare, openPages, routines, type Kept, type Mapping } from './pages.js';
import { Uncounted } from './uncounted.js';

const views = new WeakMap<ArrayBufferLike, Uncounted>();

/** Frees an array's shared pages without waiting for the collector, and leaves it empty. */
export function giveUp({ buffer }: ArrayBufferView): void {
  views.get(buffer)?.delete(buffer);
  if (views.delete(buffer)) routines().endView(buffer);
}

export class Borrower {
  private readonly uncounted = new Uncounted();
  private readonly mapped: LRUCache<number, Mapping>;
  /** Those of them that the lender has not got back. */
  private readonly borrowed = new Map<number, Mapping>();

  constructor(kept: Kept) {
    this.mapped = new LRUCache({
      ...kept,
      dispose: (mapping, id) => {
        this.borrowed.delete(id);
        routines().release(mapping);
      },
    });
  }

  /** The pages that the lender may use again. Nothing where none can be shared. */
  giveBack(): number[] | undefined {
    if (!canShare()) return undefined;
    const free: number[] = [];
    this.borrowed.forEach((mapping, id) => routines().isViewed(mapping) || free.push(id));
    for (const id of free) this.borrowed.delete(id);
    return free;
  }

  /** For when the lender has gone. Each array keeps its own pages. */
  end(): void {
    this.uncounted.clear();
    this.mapped.clear();
  }

  receive(delivered: Delivered): Stored {
    if (delivered.kind !== 'shared') return delivered;
    const { place, picture, ...rest } = delivered;
    const known = this.mapped.get(place.id);
    const mapping = known ?? openPages(place.pid, place.file, place.byteLength);
    const data = new SAMPLE_ARRAYS[picture.type](routines().viewMapping(mapping), 0, sampleCountOf(picture));
    views.set(data.buffer, this.uncounted);
    this.uncounted.add(data.buffer);
    if (place.byteLength > this.mapped.maxSize) routines().release(mapping);
    else {
      if (!known) this.mapped.set(place.id, mapping, { size: place.byteLength });
      this.borrowed.set(place.id, mapping);
    }
    return { ...rest, kind: 'picture', picture: { ...picture, data } };
  }
}
