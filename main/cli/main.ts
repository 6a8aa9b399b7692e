/** The `kernelscope` command. */
import { Command, CommanderError } from 'commander';
import { findingsOf } from '../../common/findings/failure.js';
import { error } from '../../common/findings/finding.js';
import manifest from '../../package.json' with { type: 'json' };
import { DeviceManager } from '../engine/device-manager.js';
import { exitStatus, failed, printAnswer, type Answer, type Respond } from './answer.js';
import { addArgs } from './args.js';
import { addCheck } from './check.js';
import { addDevices } from './devices.js';
import { addExport } from './export.js';
import { addList } from './list.js';
import { refuseRepeats } from './option-values.js';
import { addProfile } from './profile.js';
import { addRun } from './run.js';
import { addTune } from './tune.js';

// A reader such as `head` may close the pipe early, even in the middle of a batch.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const engine = new DeviceManager();
let answer: Answer | undefined;
const respond: Respond = async (work) => void (answer = await work(engine));

const program = new Command('kernelscope')
  .description('Runs OpenCL image kernels without host code, and says why when they go wrong.')
  .version(manifest.version)
  .configureOutput({ outputError: () => undefined })
  .exitOverride()
  .addHelpText(
    'after',
    '\nExit status: 0 success; 1 an error finding (for check, a warning too); 2 wrong usage or an unreadable file.',
  );
for (const add of [addDevices, addList, addArgs, addRun, addCheck, addProfile, addTune, addExport])
  add(program, respond);
for (const command of program.commands)
  refuseRepeats(command.option('--json', 'print one JSON object and nothing else'));

try {
  await program.parseAsync();
} catch (thrown) {
  if (!(thrown instanceof CommanderError)) answer = failed(findingsOf(thrown));
  else if (thrown.exitCode) {
    const message = thrown.code === 'commander.help' ? 'No command was given.' : thrown.message.replace(/^error: /, '');
    answer = failed([error('usage', { message, fix: 'See kernelscope --help, or kernelscope COMMAND --help.' })]);
  }
} finally {
  await engine.dispose();
}

if (answer) {
  printAnswer(answer, process.argv.includes('--json'));
  process.exitCode = exitStatus(answer);
}
