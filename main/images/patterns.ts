/** Paths that follow an input's: `out/{name}.png`, `{name}_mask.tif`. */
import { existsSync } from 'node:fs';
import { basename, dirname, parse, resolve } from 'node:path';

export interface Named {
  /** Absolute. */
  path: string;
  page?: number;
  pages?: number;
}

function splitName(path: string): { name: string; ext: string } {
  const [, name, ext] = /^(.+)(\.nii\.gz)$/i.exec(basename(path)) ?? [];
  return name && ext ? { name, ext } : parse(path);
}

const WORDS: Record<string, (input: Named) => string | undefined> = {
  name: ({ path }) => splitName(path).name,
  ext: ({ path }) => splitName(path).ext.slice(1),
  folder: ({ path }) => basename(dirname(path)),
  dir: ({ path }) => dirname(path),
  // Padded, so that the files sort as the pages do.
  page: ({ page, pages = 1 }) => page?.toString().padStart(String(pages - 1).length, '0'),
};

export const PATTERN_WORDS = Object.keys(WORDS);

const BRACED = /\{(\w*)\}/g;

export const wordsIn = (pattern: string): string[] => Array.from(pattern.matchAll(BRACED), ([, word]) => word!);

export const isPattern = (path: string): boolean => wordsIn(path).some((word) => PATTERN_WORDS.includes(word));

/** A word that has no value stays as it is. */
export const fillPattern = (pattern: string, input: Named): string =>
  pattern.replace(
    BRACED,
    (whole, word: string) => (PATTERN_WORDS.includes(word) ? WORDS[word]!(input) : whole) ?? whole,
  );

/** A pattern's file is looked for beside the input, then in `folder`, where a plain path starts. */
export function pairedPath(pattern: string, input: Named | undefined, folder: string): string {
  if (!input || !isPattern(pattern)) return resolve(folder, pattern);
  const filled = fillPattern(pattern, input);
  const places = [resolve(dirname(input.path), filled), resolve(folder, filled)] as const;
  return places.find((place) => existsSync(place)) ?? places[basename(filled) === filled ? 0 : 1];
}
