// From a change to the new pixels in the caller's memory, through the package's exports, beside PyOpenCL; and from
// starting a command to its saved result, beside a script. Options: --device, and --only with a pattern for the rows' names.
import { spawn, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { crc32 } from 'node:zlib';
import { readImage, run, writeImage } from 'kernelscope';
import { root } from '../scripts/setup/paths.js';
import { folder } from './support/command-line.js';
import { newSource, stripedPicture } from './support/convolution.js';
import { median } from './support/median.js';
import { PYTHON } from './support/peers.js';

const options = { device: { type: 'string' }, only: { type: 'string' } };
const { device: selector, only = '' } = parseArgs({ options }).values;
const SCRIPT = join(import.meta.dirname, 'rerun.py');
const MASK = 'array(9, 1)';

const picture = stripedPicture();
const [file, sourceFile] = ['in.npy', 'convolve.cl'].map((name) => join(folder, name));
await writeImage(file, picture);

const { device } = await run(newSource(), file, { args: { gain: 0.1, mask: MASK }, device: selector });
const peer = spawn(PYTHON, [SCRIPT, device, file], { stdio: ['pipe', 'pipe', 'inherit'] });
const answers = createInterface(peer.stdout)[Symbol.asyncIterator]();

const ours = (reusesMemory) => async (source, gain, input, isVerified) => {
  const start = performance.now();
  const result = await run(source, input, { args: { gain, mask: MASK }, device: selector });
  const { data } = result.picture();
  const checksum = isVerified ? crc32(data) : 0;
  if (reusesMemory) result.dispose();
  return { ms: performance.now() - start, checksum };
};

async function theirs(source, gain, input, isVerified) {
  peer.stdin.write(`${JSON.stringify([source, gain, input !== file, isVerified])}\n`);
  const { value, done } = await answers.next();
  if (done) throw new Error('PyOpenCL ended early.');
  return JSON.parse(value);
}

const command = (program, words) => async (source, gain) => {
  const output = join(folder, 'out.npy');
  writeFileSync(sourceFile, source);
  const start = performance.now();
  const { status, stderr } = spawnSync(program, words(gain, output));
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${stderr}`);
  return { ms, checksum: crc32((await readImage(output)).data) };
};

const ourCommand = command(process.execPath, (gain, output) => [
  ...[join(root, 'dist/cli.js'), 'run', sourceFile, '-i', file, '-o', output],
  ...['--arg', `gain=${gain}`, '--arg', `mask=${MASK}`, ...(selector ? ['--device', selector] : [])],
]);
const theirScript = command(PYTHON, (gain, output) => [SCRIPT, device, file, sourceFile, gain, output]);

/** The two take turns, so that a change in the machine's load meets both. The first quarter warms them up. */
async function compare(sides, { rounds, sourceOf, input = file }) {
  const times = [[], []];
  for (let round = 0; round < rounds; round++) {
    const checksums = new Set();
    for (const [index, side] of sides.entries()) {
      const { ms, checksum } = await side(sourceOf(), 0.1 + round / 1e4, input, round === rounds - 1);
      times[index].push(ms);
      checksums.add(checksum);
    }
    if (checksums.size > 1 && sourceOf !== newSource) throw new Error('The two sides gave different pixels.');
  }
  const [own, other] = times.map((each) => median(each.slice(rounds >> 2)));
  const [Kernelscope, PyOpenCL, ratio] = [own, other, own / other].map((value) => Number(value.toFixed(2)));
  return { 'Kernelscope (ms)': Kernelscope, 'PyOpenCL (ms)': PyOpenCL, ratio };
}

const fixed = newSource();
const [calls, reusing] = [false, true].map((reusesMemory) => [ours(reusesMemory), theirs]);
const commands = [ourCommand, theirScript];
const ROWS = {
  'Changed scalar': [calls, { rounds: 200, sourceOf: () => fixed }],
  // The peer always reads into the same array.
  'Changed scalar, reusing memory': [reusing, { rounds: 200, sourceOf: () => fixed }],
  // By then V8 has compiled most of a run's code.
  'Changed scalar, in a long loop': [calls, { rounds: 2000, sourceOf: () => fixed }],
  'Changed scalar, passing an array': [calls, { rounds: 200, sourceOf: () => fixed, input: picture }],
  'Changed source': [calls, { rounds: 20, sourceOf: newSource }],
  'Cold command': [commands, { rounds: 12, sourceOf: () => fixed }],
  'Cold command, new source': [commands, { rounds: 8, sourceOf: newSource }],
};
const table = {};
for (const [name, row] of Object.entries(ROWS)) if (name.match(only)) table[name] = await compare(...row);
console.log(device);
console.table(table);
peer.stdin.end();
