import { existsSync } from 'node:fs';
import { hasDisplay } from '../display.js';
import { announce, isRoot, run, SetupError } from './commands.js';

/** Ubuntu 24.04 and Debian 13 renamed the libraries whose interface holds a time_t. */
const t64 = (name) => `${name}t64 | ${name}`;

// Each entry is a dependency in Debian's syntax, where `a | b` is met by either.
const COMPILER = ['g++', 'make', 'python3'];
/** What the app cannot run without, so the deb depends on these too. */
export const LIBRARIES = [
  'ocl-icd-libopencl1 | libopencl1',
  t64('libgtk-3-0'),
  t64('libasound2'),
  'libnss3',
  'libgbm1',
  'libudev1',
  // Electron opens this one at run time, and dies of SIGILL without a word if it is absent.
  'libx11-xcb1',
];
const DRIVERS = ['pocl-opencl-icd', 'oclgrind'];
const FONTS = ['fonts-dejavu-core'];
const VIRTUAL_DISPLAY = ['xvfb'];
// What builds and runs exported host code, and the references that tests and benchmarks compare with.
const HOST_CODE = ['opencl-c-headers', 'ocl-icd-opencl-dev | opencl-dev', 'libopencv-core-dev', 'python3-pyopencl'];
const LINTERS = ['python3-pyflakes', 'clang-format'];
const PROCESS_TOOLS = ['procps', 'util-linux', 'llvm'];
const REFERENCES = [
  'python3-numpy',
  'python3-opencv',
  'python3-skimage',
  'python3-nibabel',
  'python3-pydicom',
  'python3-zarr',
  'ffmpeg',
];

/** The dependencies that the output of `dpkg-query`, in the format below, does not meet. */
export function unmet(dependencies, listing) {
  const installed = listing.split('\n').filter((line) => line.startsWith('installed,'));
  const names = new Set(installed.flatMap((line) => line.split(',').map((name) => name.trim().split(' ')[0])));
  return dependencies.filter((dependency) => !dependency.split(' | ').some((name) => names.has(name)));
}

function install(dependencies) {
  announce(`installing ${dependencies.join(', ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // One unreachable repository fails the update, though the others may have all that is needed.
  run('apt-get', ['update'], { env });
  const options = ['-y', '--no-install-recommends', '--no-remove', '-o', 'DPkg::Lock::Timeout=300'];
  const done = run('apt-get', ['satisfy', ...options, ...dependencies], { env });
  if (!done.ok) console.error(done.output);
  return done.ok;
}

/** Empty outside Debian's family, whose names for the packages these are. */
function missingPackages({ forTests }) {
  if (!existsSync('/etc/debian_version')) return [];
  const tests = [...HOST_CODE, ...LINTERS, ...REFERENCES, ...PROCESS_TOOLS, ...(hasDisplay() ? [] : VIRTUAL_DISPLAY)];
  const listing = run('dpkg-query', ['-W', '-f', '${db:Status-Status},${Package},${Provides}\n']).stdout;
  return unmet([...COMPILER, ...LIBRARIES, ...DRIVERS, ...FONTS, ...(forTests ? tests : [])], listing);
}

function adviceOn(dependencies) {
  const command = `sudo apt-get update && sudo apt-get satisfy --no-install-recommends '${dependencies.join(', ')}'`;
  return `Some system packages are missing. Install them with:\n\n  ${command}\n`;
}

export function installSystemPackages(purpose) {
  const wanted = missingPackages(purpose);
  if (wanted.length === 0 || (isRoot && install(wanted))) return;
  // The remaining steps need only the compiler, and much works without the rest: a GPU needs no PoCL.
  if (wanted.some((dependency) => COMPILER.includes(dependency))) throw new SetupError(adviceOn(wanted));
  announce(adviceOn(wanted));
}

/** For after a failure, by when set-up's advice has scrolled away. */
export function recallMissingPackages(purpose) {
  const wanted = missingPackages(purpose);
  if (wanted.length > 0) console.error(`\n${adviceOn(wanted)}`);
}
