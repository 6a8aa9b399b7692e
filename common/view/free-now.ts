/**
 * Frees an array at once. Left to the collector, a stream of them sets off a full collection every few frames, and a
 * very large one stays beside its successor. Electron's engine can do this, and Node 20's cannot.
 */
export function freeNow({ buffer }: ArrayBufferView): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
