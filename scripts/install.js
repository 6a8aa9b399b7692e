// npm's install step for the published package: compiles the addon, unless the one that came with it loads here.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { compileAddon } from './setup/addon.js';
import { SetupError } from './setup/commands.js';

// In a checkout this is left to `npm run setup`, which first installs the compiler.
const isCheckout = existsSync('scripts/setup.js');
const loads = () => spawnSync(process.execPath, ['-e', 'require("./build/Release/opencl.node")']).status === 0;

try {
  if (!isCheckout && !loads()) compileAddon();
  // Each leaves its bytecode for this version of Node, which a user who cannot write here could not.
  for (const words of isCheckout
    ? []
    : [
        ['dist/cli.js', '--version'],
        ['dist/start-host.cjs', resolve('dist/host.cjs')],
      ])
    spawnSync(process.execPath, words);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`${error.message}\n\nKernelscope's addon needs a C++ compiler, make and Python 3 to build.`);
  process.exitCode = 1;
}
