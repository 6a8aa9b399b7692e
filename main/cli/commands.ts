/** Reads the command line, carries it out and prints the answer. */
import { Command, CommanderError } from 'commander';
import { findingsOf } from '../../common/findings/failure.js';
import { error } from '../../common/findings/finding.js';
import manifest from '../../package.json' with { type: 'json' };
import { DeviceManager } from '../engine/device-manager.js';
import type { Launcher } from '../engine/launcher.js';
import { exitStatus, failed, printAnswer, type Answer, type Respond } from './answer.js';
import { refuseRepeats } from './option-values.js';

/** Only the one that is asked for is loaded. */
const COMMANDS: Record<string, () => Promise<(program: Command, respond: Respond) => void>> = {
  devices: async () => (await import('./devices.js')).addDevices,
  list: async () => (await import('./list.js')).addList,
  info: async () => (await import('./info.js')).addInfo,
  args: async () => (await import('./args.js')).addArgs,
  run: async () => (await import('./run.js')).addRun,
  check: async () => (await import('./check.js')).addCheck,
  trace: async () => (await import('./trace.js')).addTrace,
  profile: async () => (await import('./profile.js')).addProfile,
  tune: async () => (await import('./tune.js')).addTune,
  export: async () => (await import('./export.js')).addExport,
  capture: async () => (await import('./capture.js')).addCapture,
  replay: async () => (await import('./replay.js')).addReplay,
  join: async () => (await import('./join.js')).addJoin,
};

async function programOf(respond: Respond): Promise<Command> {
  const program = new Command('kernelscope')
    .description('Runs OpenCL image kernels without host code, and says why when they go wrong.')
    .version(manifest.version)
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
    .addHelpText(
      'after',
      '\nExit status: 0 success; 1 an error finding (for check, a warning too); 2 wrong usage or an unreadable file.',
    );
  const asked = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  for (const [, load] of asked.length ? asked : Object.entries(COMMANDS)) (await load())(program, respond);
  for (const command of program.commands)
    refuseRepeats(command.option('--json', 'print one JSON object and nothing else'));
  return program;
}

async function answerTo(engine: DeviceManager): Promise<Answer | undefined> {
  let answer: Answer | undefined;
  try {
    const program = await programOf(async (work) => void (answer = await work(engine)));
    await program.parseAsync();
    return answer;
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) return failed(findingsOf(thrown));
    if (!thrown.exitCode) return undefined;
    const message = thrown.code === 'commander.help' ? 'No command was given.' : thrown.message.replace(/^error: /, '');
    return failed([error('usage', { message, fix: 'See kernelscope --help, or kernelscope COMMAND --help.' })]);
  }
}

export async function runCommand(launcher?: Launcher): Promise<void> {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early.
    if (code === 'EPIPE') return;
    process.stderr.write(`error: Cannot write to standard output (${message}).\n`);
    process.exitCode ||= 1;
  });
  const engine = new DeviceManager({ launcher });
  const answer = await answerTo(engine);
  const disposal = engine.dispose();
  if (answer) {
    // What follows -- is another program's.
    printAnswer(answer, process.argv.find((word) => word === '--json' || word === '--') === '--json');
    process.exitCode = exitStatus(answer);
  }
  await disposal;
  // Node would take its heap apart first.
  process.once('beforeExit', () => process.exit());
}
