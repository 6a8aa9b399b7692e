export interface Described {
  /** The file's name without its ending. */
  name: string;
  title: string;
  group: string;
  /** One sentence. */
  about: string;
}

/** What a thumbnail is made from. */
export const SAMPLE_NAMES = ['photograph', 'mask', 'mosaic'] as const;
export type SampleName = (typeof SAMPLE_NAMES)[number];

/** An operation of the kernel library, as its own source describes it. */
export interface LibraryEntry extends Described {
  sample: SampleName;
  /** The parameter for the picture under the objects, which after other steps is the original. */
  measures?: string;
  file: string;
  source: string;
}

/** Every word of the query must occur in the entry's name, title, group or description. */
export function searchLibrary<T extends Described>(entries: readonly T[], query: string): T[] {
  const words = query.toLowerCase().split(/\s+/);
  return entries.filter(({ name, title, group, about }) => {
    const text = `${name} ${title} ${group} ${about}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
