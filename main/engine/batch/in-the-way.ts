import { fail } from '../../../common/findings/failure.js';

export const few = (names: string[]): string =>
  names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');

export function refuseInTheWay(paths: string[]): never {
  const [verb, pronoun] = paths.length > 1 ? ['are', 'them'] : ['is', 'it'];
  fail('output-in-the-way', {
    message: `${few(paths)} ${verb} in the way: no batch on record wrote ${pronoun}, or something has changed ${pronoun} since.`,
  });
}
