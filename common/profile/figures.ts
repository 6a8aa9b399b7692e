/** Times, speeds and shares as text, to three digits. */

const digits = (value: number): string => (value >= 999.5 ? value.toFixed(0) : value.toPrecision(3));

export function showMs(ms: number): string {
  if (ms === 0) return '0';
  return ms < 0.9995 ? `${digits(1000 * ms)} µs` : ms < 999.5 ? `${digits(ms)} ms` : `${digits(ms / 1000)} s`;
}

export const showRate = (value: number): string => (value ? digits(value) : '0');

/** Whole up to 9,999, and then in thousands, millions and so on. */
export function showCount(count: number): string {
  if (count < 10_000) return count.toFixed(0);
  const power = Math.min(5, Math.floor(Math.log10(count / 0.9995) / 3));
  return `${digits(count / 1000 ** power)}${' kMGTP'[power]}`;
}

export const showShare = (share: number): string =>
  `${share > 0 && share < 0.001 ? (100 * share).toPrecision(1) : (100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;

/** A ratio of a time to an earlier one. */
export function showChange(ratio: number): string {
  const factor = Math.max(ratio, 1 / ratio);
  return `${factor.toFixed(factor < 10 ? 2 : 1)}× ${ratio > 1 ? 'slower' : 'faster'}`;
}
