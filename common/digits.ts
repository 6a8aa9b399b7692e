/** Numbers in messages and tables. */

/** To the seven digits of a float. An integer stays whole. */
export const showNumber = (value: number | bigint): string =>
  String(typeof value === 'bigint' || Number.isSafeInteger(value) ? value : Number(value.toPrecision(7)));

/** Two numbers that differ, with all of their digits where seven would make them look alike. */
export function showApart(a: number, b: number): [string, string] {
  return showNumber(a) === showNumber(b) ? [String(a), String(b)] : [showNumber(a), showNumber(b)];
}
