/** Refuses, before anything runs, the output paths that would lose data or cannot be written. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fail } from '../../common/findings/failure.js';
import type { RunRequest } from '../../common/run/request.js';
import { checkWritable } from '../images/index.js';

const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

/** The same for every path that leads to one file, before and after that is written. */
export function identityOf(path: string): string {
  const whole = resolve(path);
  const isKnown = existsSync(whole) || dirname(whole) === whole;
  const real = isKnown ? realpathSync.native(whole) : join(identityOf(dirname(whole)), basename(whole));
  return IGNORES_CASE ? real.toLowerCase() : real;
}

/** The request's sources and its input. */
export const filesOf = ({ passes, input }: RunRequest): string[] => [
  ...passes.flatMap(({ file }) => file ?? []),
  ...(input?.kind === 'file' ? [input.path] : []),
];

export function checkDestinations(
  outputs: readonly string[],
  inputs: readonly string[],
  checkEnding: (path: string) => unknown = (path) => checkWritable(path, 'picture'),
): void {
  const taken = new Map(inputs.map((path) => [identityOf(path), 'an input']));
  for (const path of outputs) {
    checkEnding(path);
    const owner = taken.get(identityOf(path));
    if (owner)
      fail('usage', { message: `Writing ${path} would overwrite ${owner}.`, fix: 'Give it a name of its own.' });
    taken.set(identityOf(path), 'another output');
  }
}
