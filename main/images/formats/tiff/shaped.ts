/** tifffile's description of the array whose pages follow. */
import type { Shape } from '../../../../common/picture.js';
import type { Dimension } from '../../axes.js';

export interface Shaped {
  dimensions: Dimension[];
  /** Only its first page has a directory. */
  isTruncated: boolean;
}

export function parseShaped(description: string): Shaped | undefined {
  const sizes = /^(?:\{[^]*?"shape": ?\[|shape=\()([\d, ]+)[\])]/.exec(description)?.[1]?.match(/\d+/g);
  if (!sizes) return undefined;
  const axes = /"axes": ?"(\w+)"/.exec(description)?.[1]?.toLowerCase();
  const letterAt = (i: number) => (axes?.length === sizes.length ? axes[i]!.replace(/[^tzcyxs]/, '?') : '?');
  return {
    dimensions: sizes.map((size, i) => ({ letter: letterAt(i), size: Number(size) })),
    isTruncated: /"truncated": ?true/.test(description),
  };
}

/** Tells the axes across pages from those within one. Nothing where the description does not fit the page. */
export function splitShaped({ dimensions }: Shaped, { width, height, channels }: Shape) {
  const across = dimensions.filter(({ size }) => size !== 1);
  const within: Dimension[] = [];
  let samples = 1;
  for (; samples < width * height * channels && across.length; samples *= within[0]!.size)
    within.unshift(across.pop()!);
  if (samples !== width * height * channels || across.some(({ size }) => !size)) return undefined;
  const letters = across.map(({ letter }) => letter);
  const isOwn = (letter: string) => 'tzc'.includes(letter);
  const sampleLetter = within.find(({ letter, size }) => size === channels && isOwn(letter))?.letter;
  const isNamed = (letter: string, i: number) =>
    isOwn(letter) && letters.indexOf(letter) === i && letter !== sampleLetter;
  return {
    across: across.map(({ letter, size }, i) => ({ letter: isNamed(letter, i) ? letter : '?', size })),
    pages: across.reduce((count, { size }) => count * size, 1),
    sampleLetter,
  };
}
