/** The `kernelscope` command. It starts a host before it loads anything else, so that the two load side by side. */
import { createRequire } from 'node:module';
import { forkAhead } from '../engine/fork-launcher.js';
import { profilingEnvironment } from '../engine/launcher.js';
import { requirePrecompiled } from '../files/precompiled.js';
import type * as Commands from './commands.js';

const [, , command = ''] = process.argv;
const isLean = command === 'run';
const ahead = ['run', 'args', 'profile', 'tune', 'trace', 'export', 'devices'].includes(command)
  ? forkAhead(command === 'profile' ? profilingEnvironment() : process.env, isLean)
  : undefined;
try {
  const { exports, afterRun } = requirePrecompiled(createRequire(import.meta.url).resolve('#commands'), isLean);
  await (exports as typeof Commands).runCommand(ahead?.launcher);
  if (process.exitCode === 0) afterRun();
} finally {
  ahead?.discard();
}
