// Checks .github/workflows with actionlint: the one on the path, or else conda-forge's, which is fetched once.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { announce, handOver, mustRun, run } from './setup/commands.js';
import { withLock } from './setup/lock.js';
import { userCache } from './setup/paths.js';

const VERSION = '1.7.12';
const prefix = join(userCache, `actionlint-${VERSION}`);

if (run('actionlint', ['--version']).missing) {
  await withLock(`${prefix}.lock`, () => {
    if (existsSync(join(prefix, 'bin/actionlint')) || run('micromamba', ['--version']).missing) return;
    announce('taking actionlint from conda-forge');
    mustRun('micromamba', [
      'create',
      '-y',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      `actionlint=${VERSION}`,
    ]);
  });
  // actionlint looks on the path for shellcheck, which comes with it.
  process.env.PATH += delimiter + join(prefix, 'bin');
}
if (run('actionlint', ['--version']).missing) {
  console.error('Put actionlint on the path, or micromamba, which can fetch it.');
  process.exit(1);
}
process.exitCode = await handOver('actionlint', []);
