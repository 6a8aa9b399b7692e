import type { Command } from 'commander';
import { showNumber } from '../../common/digits.js';
import { folderOf, readCapture } from '../engine/capture/folder.js';
import { replay, type ReplayedLaunch } from '../engine/capture/launches.js';
import type { Respond } from './answer.js';
import { addSelection, type SelectionOptions } from './launch-selection.js';
import { fromZero, seconds } from './option-values.js';
import { columns } from './text-table.js';

interface ReplayCommandOptions extends SelectionOptions {
  device?: string;
  tolerance?: number;
  timeout?: number;
}

function rowOf({ number, kernel, differences, project }: ReplayedLaunch): string[] {
  const said = differences?.map(
    ({ argument, values, largest }) => `${argument}: ${values} values, by up to ${showNumber(largest)}`,
  );
  return ['', String(number), kernel, said?.join('; ') ?? 'did not run', project];
}

export function addReplay(program: Command, respond: Respond): void {
  const command = program
    .command('replay')
    .description('run the launches of a capture again, and say which give other bytes')
    .argument('<capture>', 'its folder');
  addSelection(command, 'replay')
    .option('--device <which>', 'gpu, cpu, an index or part of a name (default: the one that the program used)')
    .option('--tolerance <difference>', 'let values differ by this much', fromZero)
    .option('--timeout <seconds>', 'the deadline for each launch', seconds)
    .action((path: string, { kernel, launches: numbers, device, tolerance, timeout }: ReplayCommandOptions) =>
      respond(async (engine) => {
        const folder = folderOf(path);
        const options = { kernels: kernel, launches: numbers, device, tolerance, timeoutSeconds: timeout };
        const { launches, findings } = await replay(engine, folder, await readCapture(folder), options);
        const others = launches.filter(({ identical }) => !identical);
        const devices = [...new Set(launches.flatMap((each) => each.device ?? []))].join(', ');
        const head = `${launches.length - others.length} of ${launches.length} launches are identical${devices && ` on ${devices}`}.\n`;
        return { findings, text: head + columns(others.map(rowOf)), details: { launches } };
      }),
    );
}
