// The tuner's search beside an exhaustive one, on a tiled convolution. Options: --device, --seed, --budget, --save FILE.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { deviceOf, kernelscope, writeNoise } from './support/command-line.js';
import { median } from './support/median.js';

const SOURCE = join(import.meta.dirname, 'support/tiled-convolution.cl');
const ROUNDS = 2;
// Otherwise the second search would find the builds of the first on disk.
const NO_CACHES = { CUDA_CACHE_DISABLE: '1', POCL_KERNEL_CACHE: '0' };

const text = (fallback) => ({ type: 'string', default: fallback });
const { values: options } = parseArgs({
  options: { device: { type: 'string' }, seed: text('0'), budget: text('3600'), save: { type: 'string' } },
});
const device = deviceOf(options.device);
if (device.type !== 'gpu' && options.device === undefined) {
  console.log('This benchmark is for a GPU. With --device cpu it runs anyway, for about five minutes.');
  process.exit();
}
const [width, height] = device.type === 'gpu' ? [2560, 1440] : [512, 512];
const target = [SOURCE, '-i', await writeNoise(width, height), '--device', device.index];

const tune = (...words) => kernelscope(['tune', ...target, '--budget', options.budget, ...words], NO_CACHES).tuning;
const tunings = { search: tune('--seed', options.seed), exhaustive: tune('--exhaustive') };
if (options.save) writeFileSync(options.save, JSON.stringify(tunings));

// A search's own figure for its winner is the best of many, so both winners are timed afresh, in turn.
const winners = Object.values(tunings).map(({ trials, best }) =>
  Object.entries(trials[best].configuration).map((pair) => pair.join('=')),
);
const time = (winner) =>
  kernelscope(['profile', ...target, ...winner.map((each) => `-D${each}`)]).timing.kernelMs.median;
const isSame = String(winners[0]) === String(winners[1]);
const rounds = isSame ? [Array(2).fill(time(winners[0]))] : Array.from({ length: ROUNDS }, () => winners.map(time));
const times = winners.map((_, i) => median(rounds.map((round) => round[i])));

const { search, exhaustive } = tunings;
console.log(`${device.name}, ${width}×${height} floats, ${search.size} configurations`);
console.table(
  Object.entries(tunings).map(([name, { trials, seconds, state }], i) => ({
    name,
    state,
    tried: trials.length,
    seconds: Number(seconds.toFixed(1)),
    'start, ms': Number(trials[0].kernelMs.median.toPrecision(4)),
    'best, ms': Number(times[i].toPrecision(4)),
    best: winners[i].join(' '),
  })),
);
console.log(`The search's best takes ${(times[0] / times[1]).toFixed(3)} times as long (goal: at most 1.05).`);
console.log(`The search took ${(search.seconds / exhaustive.seconds).toFixed(3)} of the time (goal: at most 0.333).`);
