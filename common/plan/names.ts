/** What a parameter's name says of its purpose. */
import { cachedByText } from '../bindings/expression.js';

/** `srcWidth`, `SRC_WIDTH` and `src_width1` all give `src`, `width`. */
export const wordsOf = cachedByText((name): readonly string[] =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase()),
);

const INPUT = /^(in|inp|input|src|source|orig|original|idata|from)(ptr|img|image|buf|buffer|data)?$/;
const OUTPUT = /^(out|outp|output|dst|dest|destination|result|res|target|odata|to)(ptr|img|image|buf|buffer|data)?$/;
const PICTURE = /^(img|im|image|pic|picture|frame|pixels|tex|texture|data|grey|gray|rgb|rgba)$/;
const WEIGHTS = /^(m|k|mask|kern|kernel|filter|filt|weights?|coefs?|coeffs?|coefficients|taps|stencil|matrix|se)$/;
const TABLE = /^(lut|table|palette|curve|cdf|params?|parameters|settings|config)$/;
const TALLY = /^(hist|histo|histogram|bins?|counts?|counters?|sums?|totals?)$/;

const has = (pattern: RegExp) => (name: string) => wordsOf(name).some((word) => pattern.test(word));

export const namesInput = has(INPUT);
export const namesOutput = has(OUTPUT);
export const namesPicture = has(PICTURE);
export const namesWeights = has(WEIGHTS);
export const namesTable = has(TABLE);
export const namesTally = has(TALLY);

/** The `n` of `if (i >= n) return`. */
export const namesCount = (name: string): boolean =>
  /^(n|num|count|size|len|length|total|elements)$/.test(wordsOf(name).at(-1) ?? '');

export type SizeKind = 'width' | 'height' | 'depth' | 'channels' | 'step' | 'count' | 'size';

const SIZES: [SizeKind, RegExp][] = [
  ['width', /^(w|wd|wid|width|cols|columns|ncols|nx|size ?x|x ?size|dim ?x|x ?dim|res x|x res|end x)$/],
  ['height', /^(h|ht|hgt|height|rows|nrows|ny|size ?y|y ?size|dim ?y|y ?dim|res y|y res|end y)$/],
  ['depth', /^(d|depth|slices|nslices|nz|size ?z|z ?size|dim ?z|z ?dim|res z|z res)$/],
  ['channels', /^(channels|nchannels|channel count|cn)$/],
  ['step', /^(pitch|step|stride)$/],
  ['count', /^(pixels|npixels|pixel count|elements|element count)$/],
  ['size', /^(size|dim|dims|dimensions|resolution)$/],
];

/** Words that add nothing to a size's name: counts, and Hungarian prefixes. */
const FILLER = /^(n|num|nb|number|of|total|i|u|ui|row|line|bytes?|whole)$/;
const TERSE = /^(w|h|wd|ht|n[xy]|[xy] ?\w+|\w+ ?[xy])$/;

export interface SizeName {
  kind: SizeKind;
  owner: string[];
  /** Such as `w` or `size_x`, which may well be the size of something else. */
  isTerse: boolean;
}

/** Splits `dst_width` into the size and whose it is: `width` and [`dst`]. */
export function sizeNamedBy(name: string): SizeName | undefined {
  const joined = /^(src|dst|in|out|img|image)(w|h|width|height|depth|cols|rows)$/.exec(name);
  const words = joined ? joined.slice(1) : wordsOf(name);
  for (const length of [2, 1]) {
    for (let at = words.length - length; at >= 0; at--) {
      const phrase = words.slice(at, at + length).join(' ');
      const kind = SIZES.find(([, pattern]) => pattern.test(phrase))?.[0];
      const owner = words.toSpliced(at, length).filter((word) => !FILLER.test(word));
      // Only `src_end_x` is a width: a bare `end_x` ends a line or a region.
      if (kind && (owner.length || !phrase.startsWith('end'))) return { kind, owner, isTerse: TERSE.test(phrase) };
    }
  }
  return undefined;
}
