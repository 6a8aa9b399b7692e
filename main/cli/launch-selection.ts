/** The options that pick launches of a capture. */
import type { Command } from 'commander';
import { parseKernelNames, parseLaunchRanges } from '../../common/capture/selection.js';
import { refuseOption } from './option-values.js';

export interface SelectionOptions {
  kernel?: string[];
  launches?: [number, number][];
}

export const addSelection = (command: Command, verb: string): Command =>
  command
    .option('--kernel <names>', `${verb} these kernels only, such as blur*,sobel`, (text) =>
      parseKernelNames(text, refuseOption),
    )
    .option('--launches <numbers>', `${verb} these launches only, such as 3,10-20`, (text) =>
      parseLaunchRanges(text, refuseOption),
    );
