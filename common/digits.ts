/** Numbers in messages and tables. */

/** To the seven digits of a float. An integer stays whole. */
export const showNumber = (value: number | bigint): string =>
  String(typeof value === 'bigint' || Number.isSafeInteger(value) ? value : Number(value.toPrecision(7)));

export const SMALLEST_NORMAL_FLOAT = 2 ** -126;

/** The shortest decimal that gives this float: 0.1 for 0.10000000149011612. */
export function shortestFloat(value: number): number {
  // Six digits find any shorter form too, except among subnormals, which have less precision.
  for (let digits = Math.abs(value) < SMALLEST_NORMAL_FLOAT ? 1 : 6; value && digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

/** Two numbers that differ, with all of their digits where seven would make them look alike. */
export function showApart(a: number, b: number): [string, string] {
  return showNumber(a) === showNumber(b) ? [String(a), String(b)] : [showNumber(a), showNumber(b)];
}

export const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;
