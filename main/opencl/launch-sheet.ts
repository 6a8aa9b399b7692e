/**
 * Writes a launch's numbers and bytes into one array, which native/kernel.h reads. Fetching each from JavaScript would
 * cost the addon more than the driver takes over the whole launch.
 */
import type { Handle } from './addon.js';
import type { NativeArgument, Range } from './launch.js';

/** The count of dimensions, three global sizes, three local sizes or zeros, three offsets, the count of arguments. */
const HEAD_WORDS = 11;
const KINDS = { object: 0, local: 1, bytes: 2 };

let words = new Float64Array(128);
let bytes = new Uint8Array(words.buffer);

function makeRoom(length: number): void {
  if (length <= words.length) return;
  const larger = new Float64Array(2 * length);
  larger.set(words);
  [words, bytes] = [larger, new Uint8Array(larger.buffer)];
}

/** Each argument is its kind, its size, and any bytes in whole words. The sheet is valid until the next call. */
export function fillSheet(
  args: readonly NativeArgument[],
  { global, local, offset }: Range,
): [Float64Array, ...Handle[]] {
  const filled: [Float64Array, ...Handle[]] = [words];
  words[0] = global.length;
  for (let i = 0; i < 3; i++) {
    words[1 + i] = global[i] ?? 1;
    words[4 + i] = local?.[i] ?? 0;
    words[7 + i] = offset?.[i] ?? 0;
  }
  words[HEAD_WORDS - 1] = args.length;
  let at = HEAD_WORDS;
  for (const argument of args) {
    const isBytes = argument instanceof Uint8Array;
    const isLocal = typeof argument === 'number';
    const length = 2 + (isBytes ? Math.ceil(argument.length / 8) : 0);
    makeRoom(at + length);
    words[at] = isBytes ? KINDS.bytes : isLocal ? KINDS.local : KINDS.object;
    words[at + 1] = isBytes ? argument.length : isLocal ? argument : 0;
    if (isBytes) for (let i = 0; i < argument.length; i++) bytes[8 * (at + 2) + i] = argument[i]!;
    else if (!isLocal) filled.push(argument);
    at += length;
  }
  filled[0] = words;
  return filled;
}
