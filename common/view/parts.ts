/**
 * Sends large byte arrays between processes in parts. Chromium gives a message of more than 64 KiB shared memory of its
 * own and several large copies, whose fresh pages cost more than all the work on a camera frame.
 */
import { freeNow } from './free-now.js';

export const PART_BYTES = 60_000;
/** Past this an array is rare, and goes whole. */
const MOST_BYTES = 1 << 27;

type Receiver = (message: unknown) => void;

/** A copy of a message, with each value that `swap` has another for replaced. */
function swapped(value: unknown, swap: (value: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const other = swap(value);
  if (other !== undefined) return other;
  if (Array.isArray(value)) return value.map((item) => swapped(item, swap));
  if (value.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, swapped(item, swap)]));
}

/** An array goes ahead of its message, as its length and then its parts. `post` must copy at once. */
export function inParts(post: Receiver): Receiver {
  // A view into the array would take the whole of its buffer along.
  const part = new Uint8Array(PART_BYTES);
  function sendAhead(bytes: object): object | undefined {
    if (!(bytes instanceof Uint8Array) || bytes.length <= PART_BYTES || bytes.length > MOST_BYTES) return undefined;
    post(bytes.length);
    for (let at = 0; at < bytes.length; at += PART_BYTES) {
      part.set(bytes.subarray(at, at + PART_BYTES));
      post(part);
    }
    return { sentAhead: true };
  }
  return (message) => post(swapped(message, sendAhead));
}

/** The other end of `inParts`. `allocate` gives the memory for each array. */
export function joinParts(receive: Receiver, allocate: (byteLength: number) => ArrayBuffer): Receiver {
  const arrays: Uint8Array[] = [];
  let unfilled = new Uint8Array();
  return (message) => {
    if (typeof message === 'number') {
      if (message > 0 && message <= MOST_BYTES) arrays.push((unfilled = new Uint8Array(allocate(Math.ceil(message)))));
    } else if (message instanceof Uint8Array) {
      unfilled.set(message.subarray(0, unfilled.length));
      unfilled = unfilled.subarray(message.length);
      freeNow(message);
    } else {
      const ahead = arrays.splice(0);
      receive(ahead.length ? swapped(message, (value) => ('sentAhead' in value ? ahead.shift() : undefined)) : message);
    }
  };
}
