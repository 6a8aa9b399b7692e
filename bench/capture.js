// What capturing costs a C program: the time added to a launch, and the disk for many launches on the same contents.
// Options: --device, --rounds. It needs a C compiler and the OpenCL headers.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { capture } from 'kernelscope';
import { deviceOf, folder } from './support/command-line.js';
import { median } from './support/median.js';

const GOALS = { microseconds: 10, megabytes: 50 };
const TIMED_LAUNCHES = 10_000;

const { values: options } = parseArgs({
  options: { device: { type: 'string' }, rounds: { type: 'string', default: '7' } },
});
const device = deviceOf(options.device);
const [program, taken] = ['capture', 'taken'].map((name) => join(folder, name));
execFileSync('cc', ['-O2', '-g', join(import.meta.dirname, 'capture.c'), '-o', program, '-l:libOpenCL.so.1']);

async function captured(words, filters) {
  let printed = '';
  const output = (text) => (printed += text);
  const { launches, ending } = await capture([program, ...words], {
    folder: taken,
    overwrite: true,
    output,
    ...filters,
  });
  if (ending.status !== 0) throw new Error(printed);
  return { microseconds: Number.parseFloat(printed), launches };
}

const verdict = (value, goal) => (value > goal ? ' MISSED' : '');

console.log(
  `${device.name}. Medians of ${options.rounds} rounds of ${TIMED_LAUNCHES} launches, with a wait after each 100.`,
);
for (const [title, sets] of [
  ['A launch', 0],
  ['And 4 clSetKernelArg', 1],
]) {
  const words = [device.name, 4096, TIMED_LAUNCHES, sets].map(String);
  const [alone, recorded] = [[], []];
  // They take turns, so that a change in the machine's load meets both.
  while (alone.length < Number(options.rounds)) {
    alone.push(Number(execFileSync(program, words)));
    recorded.push((await captured(words, { launchBytes: 0 })).microseconds);
  }
  const added = median(recorded) - median(alone);
  const figures = `${median(alone).toFixed(1)} µs alone, ${added.toFixed(1)} µs added without contents`;
  const goal = sets ? '' : ` (goal ${GOALS.microseconds})${verdict(added, GOALS.microseconds)}`;
  console.log(`${title.padEnd(22)}${figures}${goal}`);
}

const { microseconds, launches } = await captured([device.name, 8e6, 1000, 0].map(String));
const stored = launches.filter(({ project }) => project).length;
const files = readdirSync(taken, { recursive: true }).map((name) => statSync(join(taken, name)));
const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 1e6;
console.log(
  `${stored} launches on two 8 MB buffers: ${megabytes.toFixed(1)} MB (goal ${GOALS.megabytes})${verdict(megabytes, GOALS.megabytes)}, ` +
    `${(microseconds / 1000).toFixed(1)} ms each`,
);
