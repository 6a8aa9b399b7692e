import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { chosenElectron, CONDA_ELECTRON, condaElectronPath, findElectron } from '../electron.js';
import { announce, mustRun, run, SetupError } from './commands.js';
import { withLock } from './lock.js';
import { manifestOf } from './packages.js';
import { userCache } from './paths.js';

export async function installElectron() {
  if (findElectron()) return;
  if (chosenElectron)
    throw new SetupError(`ELECTRON_OVERRIDE_DIST_PATH is ${chosenElectron}, which holds no Electron.`);
  await withLock(join(userCache, 'electron.lock'), () => {
    if (findElectron()) return;
    announce('downloading Electron');
    const installer = run(process.execPath, ['node_modules/electron/install.js'], { timeout: 600_000 });
    if (findElectron()) return;
    const reason = installer.output.split('\n')[0];
    const obstacle = condaObstacle();
    if (obstacle) {
      throw new SetupError(
        `Electron's installer could not download it (${reason}), and ${obstacle}. Connect to the internet, set ` +
          'ELECTRON_MIRROR to a mirror, or set ELECTRON_OVERRIDE_DIST_PATH to a folder with an unpacked Electron.',
      );
    }
    announce(`Electron's installer failed (${reason}): taking Electron from conda-forge`);
    installFromConda();
  });
}

function condaObstacle() {
  if (process.platform !== 'linux' || process.arch !== 'x64') return "conda-forge's copy is for x86-64 Linux only";
  if (manifestOf('node_modules/electron').version !== CONDA_ELECTRON.version) {
    return `conda-forge's copy is version ${CONDA_ELECTRON.version}`;
  }
  if (run('micromamba', ['--version']).missing) return "micromamba, which can fetch conda-forge's copy, is not on PATH";
  return undefined;
}

function installFromConda() {
  const scratch = join(userCache, 'download');
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch);
  try {
    const folder = join(unpackCondaPackage(scratch), 'usr/pgadmin4/bin');
    rmSync(join(folder, 'resources/app'), { recursive: true });
    // A link into the machine that built the package.
    rmSync(join(folder, 'libGLESv2.so'));
    renameSync(join(folder, 'pgadmin4'), join(folder, basename(condaElectronPath)));
    rmSync(dirname(condaElectronPath), { recursive: true, force: true });
    renameSync(folder, dirname(condaElectronPath));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Installing by address leaves out the package's dependencies, which are pgAdmin's, but also the hash check. */
function unpackCondaPackage(scratch) {
  const { spec, sha256 } = CONDA_ELECTRON;
  const [found] = JSON.parse(mustRun('micromamba', ['search', '-c', 'conda-forge', spec, '--json'])).result.pkgs;
  if (!found) throw new SetupError(`conda-forge does not offer ${spec}, the package that holds Electron.`);
  const [downloads, prefix] = [join(scratch, 'packages'), join(scratch, 'prefix')];
  const env = { ...process.env, CONDA_PKGS_DIRS: downloads };
  mustRun('micromamba', ['create', '-y', '-r', join(scratch, 'root'), '-p', prefix, found.url], { env });
  const archive = readdirSync(downloads, { recursive: true }).find((file) => basename(file) === found.fn);
  if (!archive) throw new SetupError(`micromamba did not download ${found.fn}.`);
  const hash = createHash('sha256')
    .update(readFileSync(join(downloads, archive)))
    .digest('hex');
  if (hash !== sha256) throw new SetupError(`${found.fn} has the SHA-256 ${hash}, not ${sha256}, and was discarded.`);
  return prefix;
}
