import { join } from 'node:path';
import config from '../vitest.config.js';
import { hasDisplay, startDisplay } from './display.js';
import { handOver } from './setup/commands.js';
import { root } from './setup/paths.js';
import { recallMissingPackages } from './setup/system.js';

// Windows on one display take the focus and the clipboard from each other, so each worker gets its own.
if (!hasDisplay()) {
  const displays = await Promise.all(Array.from({ length: config.test.maxWorkers }, startDisplay));
  process.env.TEST_DISPLAYS = displays.join();
}
const vitest = join(root, 'node_modules/vitest/vitest.mjs');
process.exitCode = await handOver(process.execPath, [vitest, 'run', ...process.argv.slice(2)]);
if (process.exitCode !== 0) recallMissingPackages({ forTests: true });
