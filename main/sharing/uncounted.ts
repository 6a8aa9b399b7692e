/**
 * V8 goes through a program's whole heap for every 20 MB of new array buffers, which is every third result. So the newest
 * are kept out of its count, and from being collected, until there are enough of them to be worth a collection.
 */
import { routines } from './pages.js';

/** Well within the pages that are kept for reuse anyway. */
const MOST = { views: 16, bytes: 1 << 27 };

export class Uncounted {
  private readonly sizes = new Map<ArrayBufferLike, number>();
  private bytes = 0;

  add(view: ArrayBufferLike): void {
    this.sizes.set(view, view.byteLength);
    routines().adjustExternalMemory(-view.byteLength);
    this.bytes += view.byteLength;
    if (this.sizes.size > MOST.views || this.bytes > MOST.bytes) this.clear();
  }

  delete(view: ArrayBufferLike): void {
    const size = this.sizes.get(view) ?? 0;
    this.sizes.delete(view);
    this.bytes -= size;
    routines().adjustExternalMemory(size);
  }

  clear(): void {
    for (const view of this.sizes.keys()) this.delete(view);
  }
}
