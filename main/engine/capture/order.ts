/** From what the user has typed into the window's form to a command, its folders and its filters. */
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { splitWords } from '../../../common/bindings/build-options.js';
import type { Filters } from '../../../common/capture/format/schema.js';
import { parseKernelNames, parseLaunchRanges } from '../../../common/capture/selection.js';
import type { CaptureOrder } from '../../../common/capture/views/protocol.js';
import { freeName } from '../../../common/file-names.js';
import { fail } from '../../../common/findings/failure.js';
import { DEFAULT_FILTERS } from './record.js';

const fromHome = (path: string) => path.replace(/^~(?=\/|$)/, homedir);
const pathIn = (typed: string) => fromHome(typed.trim().replace(/^(["'])(.*)\1$/, '$2'));

function picked<T>(field: string, typed: string, parse: (text: string, refuse: (wanted: string) => never) => T) {
  const refuse = (wanted: string) =>
    fail('usage', { message: `${field} cannot be \`${typed}\`.`, fix: `Give ${wanted}, or leave it empty.` });
  return typed.trim() ? parse(typed, refuse) : undefined;
}

/** The program's field may hold a whole command, as in `python3 blur.py`. No shell reads it. */
function commandOf(order: CaptureOrder, cwd: string): string[] {
  const file = resolve(cwd, pathIn(order.program));
  const start = statSync(file, { throwIfNoEntry: false })?.isFile() ? [file] : splitWords(order.program);
  if (!start[0]) fail('usage', { message: 'No program is named.', fix: 'Type its name, or choose its file.' });
  return [...start, ...splitWords(order.arguments)].map(fromHome);
}

function freeFolder(cwd: string, [program, first = '']: string[]): string {
  const stem = basename(first.endsWith('.py') ? first : program!).replace(/(?<=.)\.\w+$/, '');
  return freeName(resolve(cwd, stem), '.capture', existsSync);
}

/** Relative folders count from `start`. */
export function readOrder(order: CaptureOrder, start: string) {
  const cwd = resolve(start, pathIn(order.folder));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    fail('usage', { message: `There is no folder ${cwd} to run in.`, fix: 'Choose another working folder.' });
  const command = commandOf(order, cwd);
  const filters: Filters = {
    ...DEFAULT_FILTERS,
    ...(!order.contents && { launchBytes: 0 }),
    kernels: picked('Kernels', order.kernels, parseKernelNames),
    launches: picked('Launches', order.launches, parseLaunchRanges),
  };
  const output = pathIn(order.output);
  return { command, cwd, filters, folder: output ? resolve(cwd, output) : freeFolder(cwd, command) };
}
