/** Units of length and time, as files name them. */
import type { Spacing } from './picture.js';

/** By symbol: its size in metres, its name as UDUNITS has it, and all its other spellings. */
const LENGTHS = new Map<string, [metres: number, name: string, spellings: RegExp]>([
  ['pm', [1e-12, 'picometer', /^picomet(er|re)s?$/i]],
  ['Å', [1e-10, 'angstrom', /^(\u212b|[aå]ngstr[oö]ms?)$/i]],
  ['nm', [1e-9, 'nanometer', /^nanomet(er|re)s?$/i]],
  // The replacement character stands where a file has µ in Latin-1.
  ['µm', [1e-6, 'micrometer', /^([u\u03bc\ufffd]m|microns?|micromet(er|re)s?)$/i]],
  ['mm', [1e-3, 'millimeter', /^millimet(er|re)s?$/i]],
  ['cm', [1e-2, 'centimeter', /^centimet(er|re)s?$/i]],
  ['inch', [0.0254, 'inch', /^(in|inches)$/i]],
  ['m', [1, 'meter', /^met(er|re)s?$/i]],
  ['km', [1e3, 'kilometer', /^kilomet(er|re)s?$/i]],
]);

const SECONDS: [seconds: number, names: RegExp][] = [
  [1e-9, /^(ns|nanoseconds?)$/],
  [1e-6, /^([uµμ]s|microseconds?)$/],
  [1e-3, /^(ms|msec|milliseconds?)$/],
  [1, /^(s|secs?|seconds?)$/],
  [60, /^(min|minutes?)$/],
  [3600, /^(h|hr|hours?)$/],
  [86400, /^(d|days?)$/],
];

/** `micron` gives `µm`. A name that is not known stays as it is. */
export const lengthSymbol = (name: string): string =>
  [...LENGTHS].find(([, [, , spellings]]) => spellings.test(name))?.[0] ?? name;

export const metresIn = (name: string): number | undefined => LENGTHS.get(lengthSymbol(name))?.[0];

/** `µm` gives `micrometer`. */
export const lengthName = (name: string): string | undefined => LENGTHS.get(lengthSymbol(name))?.[1];

/** Drops the last digit, which only the arithmetic has made. */
export const tidy = (value: number): number => Number(value.toPrecision(15));

const positive = (value: number | undefined): number | undefined =>
  value !== undefined && value > 0 && value < Infinity ? tidy(value) : undefined;

/** Nothing where the value is no length, or where the units differ and one is not known. */
export function convertLength(value: number | undefined, from: string, to: string): number | undefined {
  if (lengthSymbol(from) === lengthSymbol(to)) return positive(value);
  return positive((value ?? NaN) * ((metresIn(from) ?? NaN) / (metresIn(to) ?? NaN)));
}

export const toSeconds = (value: number | undefined, unit: string): number | undefined =>
  positive((value ?? NaN) * (SECONDS.find(([, names]) => names.test(unit))?.[0] ?? NaN));

export type Length = [value: number | undefined, unit: string];

/** In the unit of x. Nothing unless both x and y are lengths. */
export function spacingFrom(across: Length, down: Length, deep?: Length): Spacing | undefined {
  const unit = lengthSymbol(across[1].trim());
  const [x, y, z] = [across, down, deep].map((length) => length && convertLength(length[0], length[1].trim(), unit));
  const isPhysical = !/^(|pixels?|px|reference frame)$/i.test(unit);
  return x && y && isPhysical ? { x, y, ...(z && { z }), unit } : undefined;
}
