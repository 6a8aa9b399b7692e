/**
 * V8 goes through a program's whole heap for every 20 MB of new array buffers, which is every third result. So the newest
 * are kept out of its count, and from being collected, until there are enough of them to be worth a collection.
 */
import { routines } from './pages.js';

/** Well within the pages that are kept for reuse anyway. */
const MOST = { views: 12, bytes: 1 << 27 };

export class Uncounted {
  private readonly sizes = new Map<ArrayBufferLike, number>();

  add(view: ArrayBufferLike): void {
    this.sizes.set(view, view.byteLength);
    routines().adjustExternalMemory(-view.byteLength);
    const bytes = [...this.sizes.values()].reduce((sum, size) => sum + size);
    if (this.sizes.size > MOST.views || bytes > MOST.bytes) this.clear();
  }

  delete(view: ArrayBufferLike): void {
    const size = this.sizes.get(view) ?? 0;
    this.sizes.delete(view);
    routines().adjustExternalMemory(size);
  }

  clear(): void {
    for (const view of this.sizes.keys()) this.delete(view);
  }
}
