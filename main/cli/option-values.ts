/** Parsers for the values of options, whose refusals say what was wanted. */
import { InvalidArgumentError } from 'commander';

export function refuseOption(wanted: string): never {
  throw new InvalidArgumentError(`It must be ${wanted}.`);
}

/** For an option that may be given many times. */
export const each =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

export const numberIn = (wanted: string, accepts: (value: number) => boolean) => (text: string) =>
  text.trim() && accepts(Number(text)) ? Number(text) : refuseOption(wanted);

export const wholeNumber = numberIn('a whole number from 0', (value) => Number.isSafeInteger(value) && value >= 0);
