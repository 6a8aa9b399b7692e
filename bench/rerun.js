// From a change to the new pixels in memory, for a 1080p RGBA 3×3 convolution, beside PyOpenCL. Option: --device.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { HEIGHT, newSource, stripedPicture, WIDTH } from './support/convolution.js';
import { DeviceManager } from './support/engine.js';
import { median } from './support/median.js';

const { values: options } = parseArgs({ options: { device: { type: 'string' } } });

const engine = new DeviceManager();
const input = engine.holdPixels(stripedPicture());

async function ours(source, gain) {
  const start = performance.now();
  const bindings = { gain: `${gain}`, mask: 'array(9, 1)' };
  const report = await engine.run({ passes: [{ source, bindings }], input, device: options.device });
  if (!report.ok) throw new Error(JSON.stringify(report.findings));
  return { ms: performance.now() - start, device: report.device.name };
}

const { device } = await ours(newSource(), 0.1);
const script = [join(import.meta.dirname, 'rerun.py'), device, WIDTH, HEIGHT].map(String);
const peer = spawn(process.env.PYTHON ?? '/usr/bin/python3', script, { stdio: ['pipe', 'pipe', 'inherit'] });
const answers = createInterface(peer.stdout)[Symbol.asyncIterator]();

async function theirs(source, gain) {
  peer.stdin.write(`${JSON.stringify([source, gain])}\n`);
  const { value, done } = await answers.next();
  if (done) throw new Error('PyOpenCL ended early.');
  return { ms: Number(value) };
}

/** The two take turns, so that a change in the machine's load meets both. The first quarter warms them up. */
async function compare(rounds, sourceOf, goal) {
  const times = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const [side, run] of [ours, theirs].entries()) times[side].push((await run(sourceOf(), 0.1 + round / 1e4)).ms);
  }
  const [own, other] = times.map((each) => median(each.slice(rounds >> 2)));
  const [Kernelscope, PyOpenCL, ratio] = [own, other, own / other].map((value) => Number(value.toFixed(2)));
  return { 'Kernelscope (ms)': Kernelscope, 'PyOpenCL (ms)': PyOpenCL, ratio, goal: `at most ${goal}` };
}

const fixed = newSource();
console.log(device);
console.table({
  'Changed scalar': await compare(200, () => fixed, 1.1),
  'Changed source': await compare(20, newSource, 1.3),
});
peer.stdin.end();
await engine.dispose();
