// The kernel times of `kernelscope profile` beside the event times that PyOpenCL and a C host get for the same launch.
// Options: --device, --rounds. The peers need PyOpenCL (in $PYTHON, by default /usr/bin/python3) or a C compiler.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { deviceOf, folder, kernelscope, writeNoise } from './support/command-line.js';
import { median } from './support/median.js';
import { PYTHON } from './support/peers.js';

const SOURCE = join(import.meta.dirname, 'support/profile-kernels.cl');
const KERNELS = ['invert', 'blur', 'iterate'];
const GOAL = 0.05;

const { values: options } = parseArgs({
  options: { device: { type: 'string' }, rounds: { type: 'string', default: '5' } },
});
const device = deviceOf(options.device);
const [width, height, seconds, queued] = device.type === 'gpu' ? [3840, 2160, 0.1, 50] : [1280, 720, 0.4, 5];
const picture = await writeNoise(width, height);

/** A GPU's event for a launch that finds the queue empty takes in some of the launching, so peers time both ways. */
function peer(name, command, ...words) {
  return (kernel) => {
    const all = [...words, device.name, SOURCE, kernel, picture, width, height, seconds, queued].map(String);
    const { status, stdout, stderr } = spawnSync(command, all, { encoding: 'utf8', maxBuffer: Infinity });
    if (status !== 0) throw new Error(`${name} failed. ${stderr}`);
    const lines = stdout.split('\n').map((line) => line.split(' ').map(Number));
    const timeOf = (atOnce) => median(lines.filter(([count]) => count === atOnce).map(([, ms]) => ms));
    return { [`${name}, queued`]: timeOf(queued), [`${name}, each awaited`]: timeOf(1) };
  };
}

function ours(kernel) {
  const launch = ['--kernel', kernel, '--local', '32,8', '--device', device.index, '--seconds', 1];
  return { ours: kernelscope(['profile', SOURCE, '-i', picture, ...launch]).timing.kernelMs.median };
}

const succeeds = (command, ...words) => spawnSync(command, words).status === 0;
const binary = join(folder, 'profile');
const peers = [
  succeeds(PYTHON, '-c', 'import pyopencl') && peer('PyOpenCL', PYTHON, join(import.meta.dirname, 'profile.py')),
  succeeds('cc', '-O2', join(import.meta.dirname, 'profile.c'), '-o', binary, '-l:libOpenCL.so.1') && peer('C', binary),
].filter(Boolean);
if (!peers.length) throw new Error('There is neither PyOpenCL nor a C compiler with the OpenCL headers.');

console.log(
  `${device.name}, ${width}×${height} floats, medians of ${options.rounds} rounds. Goal: within ${100 * GOAL}%.`,
);
for (const kernel of KERNELS) {
  // They take turns, so that a change in the machine's load meets them all.
  const round = () => Object.assign(...[ours, ...peers].map((time) => time(kernel)));
  const rounds = Array.from({ length: Number(options.rounds) }, round);
  const [[, own], ...others] = Object.keys(rounds[0]).map((name) => [name, median(rounds.map((each) => each[name]))]);
  console.log(`${kernel.padEnd(8)}${'Kernelscope'.padEnd(24)}${own.toPrecision(4)} ms`);
  for (const [name, ms] of others) {
    const verdict = `${(100 * (own / ms - 1)).toFixed(1)}%${Math.abs(own / ms - 1) > GOAL ? ' MISSED' : ''}`;
    console.log(`${''.padEnd(8)}${name.padEnd(24)}${ms.toPrecision(4)} ms   ours differs by ${verdict}`);
  }
}
