// The kernel library beside OpenCV and, on an NVIDIA GPU, NPP. Options: --device, --side PIXELS, --only TEXT.
// OpenCV runs in $PYTHON, by default /usr/bin/python3. NPP needs nvcc.
import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { Engine, readImage } from 'kernelscope';
import { folder } from './support/command-line.js';
import { millisecondsOf } from './support/entry-time.js';
import { geometricMean, openCvSettings, PYTHON } from './support/peers.js';

const MASK = '[[0.03, 0.17, 0.08], [0.21, 0.11, 0.05], [0.13, 0.02, 0.2]]';
/** The entry, its settings, and how far its result may be from OpenCV's, whose weights for bytes are coarser. */
const OPERATIONS = {
  threshold: ['threshold', {}, 0],
  'RGBA to grey': ['grey', {}, 1],
  'convolution 3×3': ['convolve', { mask: MASK }, 1],
  'Gaussian 5×5': ['gaussian', { sigma: 1.1, radius: 2 }, 1],
  'Gaussian, sigma 4': ['gaussian', { sigma: 4 }, 1],
  Sobel: ['gradient', {}, 0],
  'median 3×3': ['median', { radius: 1 }, 0],
  'median 5×5': ['median', { radius: 2 }, 0],
  'erode 5×5': ['erode', { radius: 2 }, 0],
  bilateral: ['bilateral', {}, 1],
  resize: ['resize', { scale: 0.5 }, 1],
  'affine warp': ['warp-affine', { angle: 17 }, 1],
  equalise: ['equalise', {}, 0],
  Canny: ['canny', { low: 40, high: 100 }, 0],
};

const text = { type: 'string' };
const { values: options } = parseArgs({ options: { device: text, side: text, only: text } });

/** A program that greets with one line of JSON, and answers each further line with another. */
async function startPeer(command, args, env) {
  const child = spawn(command, [...args, folder, side], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ...env },
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function answer() {
    const { done, value } = await lines.next();
    if (done) throw new Error(`${command} ended early.`);
    return JSON.parse(value);
  }
  const ask = (name) => (child.stdin.write(`${JSON.stringify(name)}\n`), answer());
  return { greeting: await answer(), ask, end: () => child.stdin.end() };
}

function startNpp() {
  const libraries = ['if', 'im', 'ig', 'icc', 'itc', 'c'].map((name) => `-lnpp${name}`);
  const program = join(folder, 'kernels-npp');
  execFileSync('nvcc', ['-O2', join(import.meta.dirname, 'kernels-npp.cu'), '-o', program, ...libraries]);
  return startPeer(program, []);
}

const inputOf = (entry) => join(folder, entry === 'grey' ? 'rgba.npy' : 'grey.npy');

async function differenceFromOpenCv(name) {
  const [entry, args] = OPERATIONS[name];
  const { data } = (await engine.run(entry, inputOf(entry), { args, device })).picture();
  const expected = (await readImage(join(folder, `${name}.npy`))).data;
  let greatest = data.length === expected.length ? 0 : Infinity;
  for (let i = 0; i < data.length; i++) greatest = Math.max(greatest, Math.abs(data[i] - expected[i]));
  return greatest;
}

const engine = new Engine();
const pixel = { width: 1, height: 1, channels: 1, type: 'u8', data: Uint8Array.of(0) };
const question = 'kernel void ask(global uchar *dst, int gpu) { *dst = gpu; }';
const asked = await engine.run(question, pixel, { device: options.device, args: { gpu: 'is_gpu' } });
const { device } = asked;
const isGpu = asked.picture().data[0] === 1;
const side = options.side ?? (isGpu ? '8192' : '2048');
const opencv = await startPeer(PYTHON, [join(import.meta.dirname, 'kernels-opencv.py')], openCvSettings(isGpu));
if (opencv.greeting.device !== device) throw new Error(`OpenCV runs on ${opencv.greeting.device}, not on ${device}.`);
const npp = /nvidia/i.test(device) ? await startNpp() : undefined;

const show = (name, ...cells) => console.log(name.padEnd(18), ...cells.map((cell) => cell.padStart(13)));
const ms = (time) => time?.toFixed(3) ?? '';
const times = (ratio) => `${ratio.toFixed(2)}×`;
console.log(`${device}, ${side}×${side} u8, in milliseconds`);
console.log(
  `OpenCV ${opencv.greeting.version} (${opencv.greeting.threads} threads)${npp ? `, NPP ${npp.greeting}` : ''}`,
);
show('', 'Kernelscope', 'OpenCV OpenCL', 'NPP', 'speed-up', 'OpenCV native');

const copies = [await opencv.ask('copy'), await npp?.ask('copy')];
const copy = Math.min(copies[0].opencl, copies[1] ?? Infinity);
show('copy', '', ms(copies[0].opencl), ms(copies[1]), '', ms(copies[0].native));

const rows = new Map();
for (const [name, [entry, args]] of Object.entries(OPERATIONS)) {
  if (!name.includes(options.only ?? '')) continue;
  const { opencl, native } = await opencv.ask(name);
  const ours = await millisecondsOf(engine, entry, inputOf(entry), { args, device });
  const nvidia = await npp?.ask(name);
  const speedUp = Math.min(opencl, nvidia ?? Infinity) / ours;
  rows.set(name, { ours, speedUp, overNative: native / ours });
  show(name, ms(ours), ms(opencl), ms(nvidia), times(speedUp), ms(native));
}
opencv.end();
npp?.end();

const all = (member) => [...rows.values()].map((row) => row[member]);
const meanOf = (member) => times(geometricMean(all(member)));
console.log(`\nGeometric mean of the speed-ups: ${meanOf('speedUp')} (goal: ${isGpu ? 3 : 5}×)`);
console.log(`Over OpenCV's native code: ${meanOf('overNative')}`);
if (isGpu) {
  console.log(`Worst time over the faster peer's: ${times(1 / Math.min(...all('speedUp')))} (goal: at most 1.15×)`);
  // A copy moves 2 bytes for each pixel.
  for (const [name, bytes] of Object.entries({ threshold: 2, 'RGBA to grey': 5 }).filter(([name]) => rows.has(name))) {
    console.log(`${name}: ${((100 * copy * bytes) / 2 / rows.get(name).ours).toFixed(0)}% of copy speed (goal: 75%)`);
  }
}

console.log("\nGreatest difference from OpenCV's result:");
for (const name of rows.keys()) {
  const difference = await differenceFromOpenCv(name);
  const isWrong = difference > OPERATIONS[name][2];
  show(name, `${isWrong ? 'WRONG by ' : ''}${difference}`);
  if (isWrong) process.exitCode = 1;
}
await engine.dispose();
