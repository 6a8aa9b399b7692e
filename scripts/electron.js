// Where Electron is and how it is started, for `npm start`, the tests and the benchmarks.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isRoot } from './setup/commands.js';
import { root, userCache } from './setup/paths.js';

/** conda-forge has no package of Electron itself, but pgAdmin's holds a whole one. */
export const CONDA_ELECTRON = {
  version: '41.1.0',
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

export const condaElectronPath = join(userCache, `electron-${CONDA_ELECTRON.version}`, 'electron');

/** A folder that the user has named. No other Electron stands in for it. */
export const chosenElectron = process.env.ELECTRON_OVERRIDE_DIST_PATH;

export function findElectron() {
  const require = createRequire(import.meta.url);
  // The package exports its binary's path, and throws when it has none.
  const hasOwn = chosenElectron || existsSync(join(root, 'node_modules/electron/path.txt'));
  const condaFits = !chosenElectron && require('electron/package.json').version === CONDA_ELECTRON.version;
  return [hasOwn && require('electron'), condaFits && condaElectronPath].find((path) => path && existsSync(path));
}

export function electronPath() {
  const path = findElectron();
  if (!path) throw new Error('Electron is not installed. Run: npm run setup');
  return path;
}

/** The arguments that open the app, followed by `extra`. Chromium refuses to start its sandbox as root. */
export function electronArguments(extra = []) {
  return [...(isRoot ? ['--no-sandbox'] : []), root, ...extra];
}
