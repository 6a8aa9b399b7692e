/**
 * Pixel memory that goes round from run to run. A fresh array for each costs page faults, and a full collection every
 * few runs, which together take longer than many kernels.
 */
import { freeNow } from '../../../common/view/free-now.js';

/** Smaller arrays cost little, and larger ones are too much to keep idle. */
const [LEAST_BYTES, MOST_BYTES] = [1 << 16, 1 << 26];
const [KEPT, KEPT_BYTES] = [12, 1 << 28];

const lent = new WeakSet<ArrayBufferLike>();
const idle: ArrayBuffer[] = [];

/** It holds anything. */
export function borrow(byteLength: number): ArrayBuffer {
  const at = idle.findIndex((each) => each.byteLength === byteLength);
  const buffer = at < 0 ? Buffer.allocUnsafeSlow(byteLength).buffer : idle.splice(at, 1)[0]!;
  if (byteLength >= LEAST_BYTES) lent.add(buffer);
  return buffer;
}

/** For an array that nothing will read again. One that was not borrowed is left alone. */
export function giveBack(array: ArrayBufferView): void {
  const buffer = array.buffer as ArrayBuffer;
  if (!lent.delete(buffer)) return;
  if (buffer.byteLength > MOST_BYTES) freeNow(array);
  else idle.push(buffer);
  while (idle.length > KEPT || idle.reduce((sum, { byteLength }) => sum + byteLength, 0) > KEPT_BYTES) idle.shift();
}

export function dropSpares(): void {
  idle.length = 0;
}

/** For an array that may still be read after its owner has given it back. */
export function neverReuse({ buffer }: ArrayBufferView): void {
  lent.delete(buffer);
}
