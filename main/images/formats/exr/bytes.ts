/** The codings of bytes that several of OpenEXR's compressions share. */
import { checkFilled } from '../../compression.js';

export function decodeRuns(source: Buffer, target: Uint8Array): void {
  let to = 0;
  for (let from = 0; from < source.length - 1 && to < target.length;) {
    const count = source.readInt8(from++);
    if (count < 0) to += source.copy(target, to, from, (from -= count));
    else target.fill(source[from++]!, to, (to += count + 1));
  }
  checkFilled(to, target);
}

/** RLE and ZIP hold differences of the even bytes, then of the odd ones. */
export function undoByteDifferences(
  source: Buffer,
  target: Buffer,
  expand: (source: Buffer, target: Uint8Array) => void,
): void {
  const differences = new Uint8Array(target.length);
  expand(source, differences);
  const half = target.length / 2;
  for (let i = 0, value = 128; i < target.length; i++) {
    value = (value + differences[i]! - 128) & 0xff;
    target[i < half ? 2 * i : 2 * (i - half) + 1] = value;
  }
}
