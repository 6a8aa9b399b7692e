import type { Shape } from '../picture.js';

type Format = Pick<Shape, 'channels' | 'type' | 'stains'>;

/** Two signed or floating-point channels are a vector, such as a gradient, far more often than grey with alpha. */
export const hasAlpha = ({ channels, type, stains }: Format): boolean =>
  !stains && (channels === 4 || (channels === 2 && (type === 'u8' || type === 'u16')));

export const colourChannels = (format: Format): number => format.channels - Number(hasAlpha(format));

export function channelNames(format: Format): string[] {
  if (format.stains) return [...format.stains];
  if (format.channels > 4) return Array.from({ length: format.channels }, (_, index) => `s${index.toString(16)}`);
  const colours = colourChannels(format);
  const names = colours === 1 ? ['Y'] : ['R', 'G', 'B'].slice(0, colours);
  return hasAlpha(format) ? [...names, 'A'] : names;
}
