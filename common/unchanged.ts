const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (value as object | null | undefined)?.constructor === Object;

/** Equal to `next`, with each part that equals the same part of `last` taken from `last`. */
export function keepUnchanged<T>(last: unknown, next: T): T {
  if (last === next || !isPlain(last) || !isPlain(next) || Array.isArray(last) !== Array.isArray(next)) return next;
  const entries = Object.entries(next).map(([key, value]) => [key, keepUnchanged(last[key], value)] as const);
  const isSame =
    entries.length === Object.keys(last).length &&
    entries.every(([key, value]) => Object.hasOwn(last, key) && Object.is(value, last[key]));
  if (isSame) return last as T;
  return (Array.isArray(next) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as T;
}

export const isEqual = (a: unknown, b: unknown): boolean => keepUnchanged(a, b) === a;
