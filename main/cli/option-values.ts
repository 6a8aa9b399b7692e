/** Parsers for the values of options, whose refusals say what was wanted. */
import { InvalidArgumentError, type Command } from 'commander';
import type { ZodType } from 'zod';
import { MAX_TIMEOUT_SECONDS } from '../../common/run/request.js';

export function refuseOption(wanted: string): never {
  throw new InvalidArgumentError(`It must be ${wanted}.`);
}

export const fitting = <T>(schema: ZodType<T>, value: unknown, wanted: string): NonNullable<T> =>
  schema.safeParse(value).data ?? refuseOption(wanted);

const collectors = new WeakSet<object>();

/** For an option that may be given many times. */
export function each<T>(parse: (text: string) => T) {
  const collect = (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];
  collectors.add(collect);
  return collect;
}

/** For one that may be given once for each name. */
export function eachByName<T>(parse: (text: string) => [string, T][]) {
  const collect = (text: string, earlier: Record<string, T> = {}): Record<string, T> => {
    const all = { ...earlier };
    for (const [name, value] of parse(text)) {
      if (Object.hasOwn(all, name) && String(all[name]) !== String(value))
        throw new InvalidArgumentError(`${name} is given twice, and can have only one value.`);
      all[name] = value;
    }
    return all;
  };
  collectors.add(collect);
  return collect;
}

/** Commander would keep the last of an option's values, and drop the others without a word. */
export function refuseRepeats(command: Command): void {
  for (const option of command.options.filter(({ parseArg }) => !parseArg || !collectors.has(parseArg))) {
    const given = new Set<unknown>();
    command.on(`option:${option.name()}`, (value: unknown) => {
      if (given.add(value).size > 1)
        command.error(`${command.name()} takes ${option.long} once, and got ${[...given].join(' and ')}.`);
    });
  }
}

export const numberIn = (wanted: string, accepts: (value: number) => boolean) => (text: string) =>
  text.trim() && accepts(Number(text)) ? Number(text) : refuseOption(wanted);

export const wholeNumber = numberIn('a whole number from 0', (value) => Number.isSafeInteger(value) && value >= 0);

export const fromZero = numberIn('a number from 0', (value) => value >= 0);
export const secondsUpTo = (most: number) =>
  numberIn(`a number of seconds above 0, up to ${most}`, (value) => value > 0 && value <= most);
export const seconds = secondsUpTo(MAX_TIMEOUT_SECONDS);
