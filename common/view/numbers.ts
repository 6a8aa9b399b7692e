/** Sample values as text. */
import { shortestFloat } from '../digits.js';
import type { Column, Shape } from '../picture.js';
import type { PictureInfo } from '../references.js';
import { convertLength, tidy } from '../units.js';

/** The fewest digits that read back as the same sample. */
export const exactText = (value: number | bigint, single: boolean): string =>
  String(single && typeof value === 'number' ? shortestFloat(value) : value);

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

/** The greatest of 1, 2, 5, 10 and so on that is no more than `most`. */
export function roundLength(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return tidy(([5, 2].find((factor) => factor * power <= most) ?? 1) * power);
}

const METRIC = ['m', 'mm', 'µm', 'nm'];

/** A metric length goes to a smaller unit rather than below 0.1, and to a larger one from 1000 on. */
export function lengthText(length: number, unit: string): string {
  const other = METRIC[METRIC.indexOf(unit) + (length >= 1000 ? -1 : length < 0.1 ? 1 : NaN)];
  const converted = other && METRIC.includes(unit) ? convertLength(length, unit, other) : undefined;
  return converted ? lengthText(converted, other!) : `${shortText(length)} ${unit}`;
}

export function durationText(seconds: number): string {
  if (seconds < 120) return `${shortText(seconds)} s`;
  return seconds < 7200 ? `${shortText(seconds / 60)} min` : `${shortText(seconds / 3600)} h`;
}

const CHANNEL_WORDS = ['grey', '2 channels', 'RGB', 'RGBA'];

export function formatText({ width, height, depth = 1, times = 1, channels, stains, type }: Shape): string {
  const kind = stains && channels > 1 ? `${channels} stains` : (CHANNEL_WORDS[channels - 1] ?? `${channels} channels`);
  return `${width}×${height}${depth > 1 ? `×${depth}` : ''} ${kind} ${type}${times > 1 ? `, ${times} times` : ''}`;
}
