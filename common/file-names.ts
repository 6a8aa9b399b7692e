/** For a name with `*` and `?`. */
export function wildcard(name: string): RegExp {
  const source = name
    .replace(/[^\w*?]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  return new RegExp(`^${source}$`, 's');
}

/** The first of `STEM.END`, `STEM-2.END` and so on that is not taken. */
export function freeName(stem: string, ending: string, isTaken: (name: string) => boolean): string {
  let name = stem + ending;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}${ending}`;
  return name;
}
