import { keptIn } from './maps.js';

/** Works something out once for each object, which must not change. The answer goes when the object does. */
export function perObject<Key extends object, T>(work: (key: Key) => T): (key: Key) => T {
  const known = new WeakMap<Key, T>();
  return (key) => keptIn(known, key, () => work(key));
}
