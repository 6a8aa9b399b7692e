import { checkFilled } from '../../compression.js';
import { damaged } from '../../refusal.js';

const CLEAR = 256;
const END = 257;
const MAX_BITS = 12;

/** Each string in the table has been written before, so it is kept as a range of the output. */
const starts = new Uint32Array(2 ** MAX_BITS);
const lengths = new Uint32Array(2 ** MAX_BITS);

export function decodeLzw(source: Uint8Array, target: Uint8Array): void {
  // Before TIFF 5, codes were packed from the low bit and grew one step later.
  const isOld = source[0] === 0 && (source[1]! & 1) === 1;
  const early = isOld ? 0 : 1;
  let [from, to, held, count] = [0, 0, 0, 0];
  let [bits, next, previousLength] = [9, END + 1, 0];

  while (to < target.length) {
    for (; count < bits && from < source.length; count += 8) {
      held = isOld ? held | (source[from++]! << count) : (held << 8) | source[from++]!;
    }
    if (count < bits) break;
    count -= bits;
    const code = (isOld ? held : held >>> count) & ((1 << bits) - 1);
    if (isOld) held >>>= bits;
    if (code === END) break;
    if (code === CLEAR) {
      [bits, next, previousLength] = [9, END + 1, 0];
      continue;
    }

    if (previousLength && next < starts.length) {
      starts[next] = to - previousLength;
      lengths[next++] = previousLength + 1;
      if (next + early === 1 << bits && bits < MAX_BITS) bits++;
    }
    if (code >= next) damaged('its LZW data has a code that is not in the table');
    previousLength = code < CLEAR ? 1 : lengths[code]!;
    if (code < CLEAR) target[to++] = code;
    else for (let at = starts[code]!, end = at + previousLength; at < end;) target[to++] = target[at++]!;
  }
  checkFilled(to, target);
}
