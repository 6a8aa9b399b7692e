// Builds the desktop app for this platform: `npm run package -- [--installers] [--out FOLDER] [TARGET...]`.
import { writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build, Platform } from 'electron-builder';
import { electronPath } from './electron.js';
import { thirdPartyLicences } from './package/licences.js';
import { projectCache, root } from './setup/paths.js';
import { LIBRARIES } from './setup/system.js';

const { values, positionals } = parseArgs({
  options: { installers: { type: 'boolean' }, out: { type: 'string', default: 'release' } },
  allowPositionals: true,
});
// An empty list stands for the targets of electron-builder.yml.
const targets = values.installers || positionals.length ? positionals : ['dir'];

writeFileSync(join(projectCache, 'THIRD-PARTY-LICENCES.txt'), thirdPartyLicences());
await build({
  projectDir: root,
  targets: Platform.current().createTarget(targets),
  publish: 'never',
  config: {
    // The folder that holds the program or, on macOS, its bundle.
    electronDist: dirname(electronPath().replace(/(?<=\.app)\/Contents\/MacOS\/[^/]+$/, '')),
    deb: { depends: LIBRARIES },
    directories: { output: resolve(values.out) },
  },
});
