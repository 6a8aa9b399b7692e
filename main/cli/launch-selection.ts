/** The options that pick launches of a capture. */
import type { Command } from 'commander';
import { refuseOption } from './option-values.js';

export interface SelectionOptions {
  kernel?: string[];
  launches?: [number, number][];
}

function parseRange(text: string): [number, number] {
  const [, from, dash, to] = /^\s*(\d+)\s*(-)?\s*(\d*)\s*$/.exec(text) ?? [];
  const range: [number, number] = [Number(from), to ? Number(to) : dash ? Number.MAX_SAFE_INTEGER : Number(from)];
  const isSound =
    range[0] >= 1 && range[0] <= range[1] && Number.isSafeInteger(range[1]) && (dash !== undefined || !to);
  return isSound ? range : refuseOption('numbers from 1 and ranges of them, such as 3,10-20,100-');
}

const parseName = (text: string): string =>
  /^\s*([\w*?]+)\s*$/.exec(text)?.[1] ?? refuseOption('names with commas between them, such as blur*,sobel');

export const addSelection = (command: Command, verb: string): Command =>
  command
    .option('--kernel <names>', `${verb} these kernels only, such as blur*,sobel`, (text) =>
      text.split(',').map(parseName),
    )
    .option('--launches <numbers>', `${verb} these launches only, such as 3,10-20`, (text) =>
      text.split(',').map(parseRange),
    );
