/** Numbers in messages and tables. */

/** To the seven digits of a float. An integer stays whole. */
export const showNumber = (value: number | bigint): string =>
  String(typeof value === 'bigint' || Number.isSafeInteger(value) ? value : Number(value.toPrecision(7)));

/** The shortest decimal that gives this float: 0.1 for 0.10000000149011612. */
export const shortestFloat = (value: number): number =>
  [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits))).find((each) => each && Math.fround(each) === value) ??
  value;

/** Two numbers that differ, with all of their digits where seven would make them look alike. */
export function showApart(a: number, b: number): [string, string] {
  return showNumber(a) === showNumber(b) ? [String(a), String(b)] : [showNumber(a), showNumber(b)];
}

export const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;
