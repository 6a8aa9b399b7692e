/** Sample values as text. */
import type { Column, Shape } from '../picture.js';
import type { PictureInfo } from '../references.js';

/** The fewest digits that read back as the same sample. */
export function exactText(value: number | bigint, single: boolean): string {
  if (typeof value === 'bigint' || !single || !Number.isFinite(value)) return String(value);
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

export const cellText = ({ data }: Column, row: number): string => exactText(data[row]!, data instanceof Float32Array);

/** Rounded to `digits` significant digits, where there is little room. Integers stay whole. */
export function shortText(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', '∞');
  const size = Math.abs(value);
  if (size < 1e10 && (Number.isInteger(value) || size >= 10 ** digits)) return String(Math.round(value));
  if (size >= 1e-3 && size < 1e10) return String(Number(value.toPrecision(digits)));
  return value.toExponential(digits - 2).replace(/\.?0*e\+?/, 'e');
}

/** Where the input has a rescale, every value says whether it is rescaled. */
export const unitText = ({ rescale }: Pick<PictureInfo, 'rescale'>, input?: Pick<PictureInfo, 'rescale'>): string =>
  rescale ? rescale.unit || 'rescaled' : input?.rescale ? 'stored' : '';

const CHANNEL_WORDS = ['grey', '2 channels', 'RGB', 'RGBA'];

export const formatText = ({ width, height, depth = 1, channels, type }: Shape): string =>
  `${width}×${height}${depth > 1 ? `×${depth}` : ''} ${CHANNEL_WORDS[channels - 1] ?? `${channels} channels`} ${type}`;
