const TESTS: ((name: string, typed: string) => boolean)[] = [
  (name, typed) => name === typed,
  (name, typed) => name.startsWith(typed),
  (name, typed) => name.includes(` ${typed}`),
  (name, typed) => name.includes(typed),
  (name, typed) => typed.split(' ').every((word) => name.includes(word)),
  () => true,
];

const plain = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\s\u2026-]+/g, ' ')
    .trim();

/** What is called just as typed comes first, and what only mentions it last. Equals keep their order. */
export function closestFirst<T>(items: readonly T[], query: string, namesOf: (item: T) => string[]): T[] {
  const typed = plain(query);
  const distance = (item: T) => TESTS.findIndex((fits) => namesOf(item).some((name) => fits(plain(name), typed)));
  return items.toSorted((a, b) => distance(a) - distance(b));
}
