/**
 * Frees an array that a message brought. Left to the collector, a stream of them sets off a full collection every few
 * frames, and each lands on fresh pages. Electron's engine can do this, and Node 20's cannot.
 */
export function freeNow({ buffer }: ArrayBufferView): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
