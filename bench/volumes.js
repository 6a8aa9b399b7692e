// The library on a u16 volume, beside SciPy and, on a GPU, CuPy. Options: --device, --side PIXELS (the depth is half).
// The peers run in $PYTHON, by default /usr/bin/python3.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Engine, readImage } from 'kernelscope';
import { deviceOf, folder } from './support/command-line.js';
import { millisecondsOf } from './support/entry-time.js';
import { PYTHON } from './support/peers.js';

/** The entry, its input and settings, and how far its result may be from SciPy's, whose Gaussian is not rounded. */
const OPERATIONS = {
  'Gaussian, sigma 2': ['gaussian', 'volume', { sigma: 2 }, 0.53],
  'median 3×3×3': ['median', 'volume', {}, 0],
  labelling: ['connected-components', 'mask', {}, 0],
};

const { values: options } = parseArgs({
  options: { device: { type: 'string' }, side: { type: 'string', default: '512' } },
});
const { name: device, type } = deviceOf(options.device);
const script = join(import.meta.dirname, 'volumes.py');
const peers = JSON.parse(execFileSync(PYTHON, [script, folder, options.side, type]));

const show = (name, ...cells) => console.log(name.padEnd(18), ...cells.map((cell) => cell.padStart(12)));
const beside = (peer, ours) => (peer ? [peer.toFixed(2), `${(peer / ours).toFixed(1)}×`] : ['', '']);
console.log(`${device}, ${options.side}×${options.side}×${options.side / 2} u16, in milliseconds`);
show('', 'Kernelscope', 'SciPy', 'speed-up', 'CuPy', 'speed-up', 'difference');

const engine = new Engine();
for (const [name, [entry, source, args, tolerance]] of Object.entries(OPERATIONS)) {
  const input = join(folder, `${source}.npy`);
  const ours = await millisecondsOf(engine, entry, input, { args, device });
  const { data } = (await engine.run(entry, input, { args, device, timeoutSeconds: 120 })).picture();
  const expected = (await readImage(join(folder, `${name}.npy`), { whole: true })).data;
  let greatest = data.length === expected.length ? 0 : Infinity;
  for (let i = 0; i < data.length; i++) greatest = Math.max(greatest, Math.abs(data[i] - expected[i]));
  const difference = `${greatest > tolerance ? 'WRONG by ' : ''}${greatest.toFixed(2)}`;
  show(name, ours.toFixed(2), ...beside(peers[name].scipy, ours), ...beside(peers[name].cupy, ours), difference);
  if (greatest > tolerance) process.exitCode = 1;
}
if (type === 'gpu') console.log('Goal: at least 2× CuPy.');
await engine.dispose();
