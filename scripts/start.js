// Opens the window and, where Electron gives up with a bare signal, says what this machine lacks.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasDisplay } from './display.js';
import { electronArguments, electronPath } from './electron.js';
import { handOver, run } from './setup/commands.js';
import { recallMissingPackages } from './setup/system.js';

const SET_USER_ID = 0o4000;
const args = electronArguments(process.argv.slice(2));

/** Chromium's sandbox needs user namespaces, which Ubuntu 24.04 and containers withhold, or else a set-uid helper. */
function explainSandbox() {
  if (process.platform !== 'linux' || args.includes('--no-sandbox')) return;
  const helper = join(dirname(electronPath()), 'chrome-sandbox');
  const { uid, mode } = statSync(helper, { throwIfNoEntry: false }) ?? {};
  if ((uid === 0 && mode & SET_USER_ID) || run('unshare', ['--map-root-user', 'true']).ok) return;
  const quoted = `'${helper.replaceAll("'", "'\\''")}'`;
  console.error(
    "\nThis system gives you no user namespaces, so the window's sandbox needs its helper. Allow that once with:\n\n" +
      `  sudo chown root ${quoted} && sudo chmod 4755 ${quoted}\n`,
  );
}

// Editors built on Electron can leave this set in their terminals, where it would start Electron as plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;
process.exitCode = await handOver(electronPath(), args);
if (process.exitCode !== 0) {
  recallMissingPackages({ forTests: false });
  explainSandbox();
  if (!hasDisplay()) console.error('\nThere is no display for the window. `npx kernelscope` works without one.');
}
