// How the time of the library's filters grows with the radius. Options: --device, --side PIXELS.
import { parseArgs } from 'node:util';
import { Engine } from 'kernelscope';
import { deviceOf } from './support/command-line.js';
import { median } from './support/median.js';

const RADII = [10, 30, 100];
const TURNS = 7;
/** Each entry's settings for a radius, and how many times as long the last radius may take as the first. */
const FILTERS = {
  box: [(radius) => ({ radius }), 2],
  erode: [(radius) => ({ radius }), 2],
  gaussian: [(radius) => ({ radius, sigma: radius / 3 }), 10],
};

const { values: options } = parseArgs({ options: { device: { type: 'string' }, side: { type: 'string' } } });
const { name: device, type } = deviceOf(options.device);
const side = Number(options.side ?? (type === 'gpu' ? 8000 : 2000));

/** Two pictures take turns, since a pass whose input has not changed is not run again. */
const pictures = [2654435761, 2246822519].map((factor) => {
  const data = new Uint8Array(side * side).map((_, i) => Math.imul(i, factor) >>> 24);
  return { width: side, height: side, channels: 1, type: 'u8', data };
});

const show = (name, ...cells) => console.log(name.padEnd(10), ...cells.map((cell) => cell.padStart(12)));
console.log(`${device}, ${side}×${side} u8, in milliseconds by device events`);
show('', ...RADII.map((radius) => `radius ${radius}`), 'growth', 'goal');

const engine = new Engine();
for (const [entry, [settingsFor, goal]] of Object.entries(FILTERS)) {
  const times = RADII.map(() => []);
  for (let turn = 0; turn < TURNS * RADII.length; turn++) {
    const args = settingsFor(RADII[turn % RADII.length]);
    const result = await engine.run(entry, pictures[turn % 2], { args, device });
    times[turn % RADII.length].push(result.kernelMs);
    result.dispose();
  }
  const medians = times.map(median);
  show(entry, ...medians.map((ms) => ms.toFixed(3)), `${(medians.at(-1) / medians[0]).toFixed(2)}×`, `${goal}×`);
}
await engine.dispose();
