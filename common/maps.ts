/** What later versions of JavaScript have as `getOrInsertComputed` and `Map.groupBy`, and their kin. */

interface Cache<Key, T> {
  has(key: Key): boolean;
  get(key: Key): T | undefined;
  set(key: Key, value: NoInfer<T>): unknown;
}

/** The value under the key, which is made at the first asking. */
export function keptIn<Key, T>(map: Cache<Key, T>, key: Key, make: () => NoInfer<T>): T {
  if (map.has(key)) return map.get(key)!;
  const made = make();
  map.set(key, made);
  return made;
}

export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Counts one more, and gives the count. */
export function countIn<Key>(counts: Map<Key, number>, key: Key): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}
