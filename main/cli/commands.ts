/** Reads the command line, carries it out and prints the answer. */
import { Command, CommanderError } from 'commander';
import { findingsOf } from '../../common/findings/failure.js';
import { error } from '../../common/findings/finding.js';
import manifest from '../../package.json' with { type: 'json' };
import { DeviceManager } from '../engine/device-manager.js';
import type { Launcher } from '../engine/launcher.js';
import { exitStatus, failed, printAnswer, type Answer, type Respond } from './answer.js';
import { addArgs } from './args.js';
import { addCapture } from './capture.js';
import { addCheck } from './check.js';
import { addDevices } from './devices.js';
import { addExport } from './export.js';
import { addInfo } from './info.js';
import { addJoin } from './join.js';
import { addList } from './list.js';
import { refuseRepeats } from './option-values.js';
import { addProfile } from './profile.js';
import { addReplay } from './replay.js';
import { addRun } from './run.js';
import { addTrace } from './trace.js';
import { addTune } from './tune.js';

function programOf(respond: Respond): Command {
  const program = new Command('kernelscope')
    .description('Runs OpenCL image kernels without host code, and says why when they go wrong.')
    .version(manifest.version)
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
    .addHelpText(
      'after',
      '\nExit status: 0 success; 1 an error finding (for check, a warning too); 2 wrong usage or an unreadable file.',
    );
  for (const add of [
    addDevices,
    addList,
    addInfo,
    addArgs,
    addRun,
    addCheck,
    addTrace,
    addProfile,
    addTune,
    addExport,
    addCapture,
    addReplay,
    addJoin,
  ])
    add(program, respond);
  for (const command of program.commands)
    refuseRepeats(command.option('--json', 'print one JSON object and nothing else'));
  return program;
}

async function answerTo(engine: DeviceManager): Promise<Answer | undefined> {
  let answer: Answer | undefined;
  try {
    await programOf(async (work) => void (answer = await work(engine))).parseAsync();
    return answer;
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) return failed(findingsOf(thrown));
    if (!thrown.exitCode) return undefined;
    const message = thrown.code === 'commander.help' ? 'No command was given.' : thrown.message.replace(/^error: /, '');
    return failed([error('usage', { message, fix: 'See kernelscope --help, or kernelscope COMMAND --help.' })]);
  }
}

export async function runCommand(launcher?: Launcher): Promise<void> {
  // A reader such as `head` may close the pipe early, even in the middle of a batch.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  const engine = new DeviceManager({ launcher });
  const answer = await answerTo(engine);
  const disposal = engine.dispose();
  if (answer) {
    // What follows -- is another program's.
    printAnswer(answer, process.argv.find((word) => word === '--json' || word === '--') === '--json');
    process.exitCode = exitStatus(answer);
  }
  await disposal;
}
