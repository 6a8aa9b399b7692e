// Does whatever is missing before the app can start or the tests can run: `npm run setup [-- --tests] [STEP...]`.
// Nothing here may import an npm package at load time, since a step installs them.
import { join } from 'node:path';
import { buildAddon } from './setup/addon.js';
import { buildBundles } from './setup/bundles.js';
import { SetupError } from './setup/commands.js';
import { installElectron } from './setup/electron.js';
import { withLock } from './setup/lock.js';
import { installPackages } from './setup/packages.js';
import { projectCache, root } from './setup/paths.js';
import { installSystemPackages } from './setup/system.js';
import { writeTypes } from './setup/types.js';

const STEPS = {
  // First, since it may need the user, who should not have to wait to be told.
  system: installSystemPackages,
  packages: installPackages,
  addon: buildAddon,
  electron: installElectron,
  bundles: buildBundles,
  types: writeTypes,
};

async function setUp(words) {
  const chosen = words.filter((word) => word !== '--tests');
  const unknown = chosen.find((name) => !Object.hasOwn(STEPS, name));
  if (unknown) throw new SetupError(`There is no step "${unknown}". The steps are ${Object.keys(STEPS).join(', ')}.`);
  for (const [name, step] of Object.entries(STEPS)) {
    if (chosen.length === 0 || chosen.includes(name)) await step({ forTests: words.includes('--tests') });
  }
}

process.chdir(root);
try {
  await withLock(join(projectCache, 'setup.lock'), () => setUp(process.argv.slice(2)));
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`Set-up failed. ${error.message}`);
  process.exitCode = 1;
}
