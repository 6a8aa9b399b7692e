// The entries that analyse, beside scikit-image or SciPy and, on a GPU, CuPy. The rows are in analysis.py.
// Options: --device, --side PIXELS, --only PATTERN (of a row's name). The peers run in $PYTHON, by default /usr/bin/python3.
//
// A call is timed by the wall clock from an array in memory to an array in memory, on both sides. Beside CuPy, both
// sides have the picture on the device.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Engine, readImage } from 'kernelscope';
import { deviceOf, folder } from './support/command-line.js';
import { millisecondsOf } from './support/entry-time.js';
import { median } from './support/median.js';
import { PYTHON } from './support/peers.js';

const LEAST_MS = 500;
const FIRST_CALLS = 2;

const { values: options } = parseArgs({
  options: {
    device: { type: 'string' },
    side: { type: 'string', default: '2048' },
    only: { type: 'string', default: '' },
  },
});
const { name: device, type } = deviceOf(options.device);
const script = join(import.meta.dirname, 'analysis.py');
const { shapes, rows } = JSON.parse(execFileSync(PYTHON, [script, folder, options.side, type, options.only]));
if (!rows.length) throw new Error(`No row's name matches ${options.only}.`);

const engine = new Engine();

const READERS = {
  picture: (result) => result.picture().data,
  values: (result) => result.table().columns.flatMap(({ data }) => [...data]),
  rows: (result) => [result.table().rows],
  labels: (result) => [result.picture().data.reduce((greatest, label) => Math.max(greatest, label), 0)],
};

/** The share of the values that differ from the peer's, or by which a count does. */
function shareThatDiffers(result, { expected: path, judged, tolerance }) {
  const expected = new Float64Array(new Uint8Array(readFileSync(path)).buffer);
  const values = READERS[judged](result);
  if (values.length !== expected.length) return 1;
  if (judged === 'rows' || judged === 'labels') return Math.abs(values[0] / expected[0] - 1);
  return expected.reduce((wrong, value, i) => wrong + !(Math.abs(values[i] - value) <= tolerance), 0) / values.length;
}

/** Two pictures take turns, since a pass whose input has not changed is not run again. The first calls build. */
async function measure(row) {
  const pictures = await Promise.all(row.turns.map(({ input }) => readImage(input, { whole: true })));
  const [calls, kernels] = [[], []];
  let differs;
  for (let turn = 0, spent = 0; spent < LEAST_MS; turn++) {
    const start = performance.now();
    const { args } = row.turns[turn % 2];
    const result = await engine.run(row.entry, pictures[turn % 2], { args, device, timeoutSeconds: 120 });
    const ms = performance.now() - start;
    differs ??= shareThatDiffers(result, row);
    result.dispose();
    if (turn < FIRST_CALLS) continue;
    calls.push(ms);
    kernels.push(result.kernelMs);
    spent += ms;
  }
  return { callMs: median(calls), kernelMs: median(kernels), differs };
}

const nameWidth = Math.max(...rows.map(({ name }) => name.length));
const show = (name, ...cells) => console.log(name.padEnd(nameWidth), ...cells.map((cell) => cell.padStart(10)));
const beside = (ours, peer) => [ours.toFixed(2), peer.toFixed(2), `${(peer / ours).toFixed(1)}×`];
const sizes = Object.entries(shapes).map(([name, shape]) => `${name} ${shape.toReversed().join('×')}`);
console.log(`${device}; ${sizes.join(', ')}; in milliseconds`);
const hasCupy = rows.some(({ cupyMs }) => cupyMs);
show('', 'kernels', 'our call', "peer's", 'speed-up', 'differs', ...(hasCupy ? ['on device', 'CuPy', 'speed-up'] : []));

for (const row of rows) {
  const { callMs, kernelMs, differs } = await measure(row);
  const [{ input, args }] = row.turns;
  const cupy = row.cupyMs ? beside(await millisecondsOf(engine, row.entry, input, { args, device }), row.cupyMs) : [];
  const isWrong = !(differs <= row.misses);
  const verdict = `${isWrong ? 'WRONG ' : ''}${(100 * differs).toFixed(2)}%`;
  show(row.name, kernelMs.toFixed(2), ...beside(callMs, row.peerMs), verdict, ...cupy);
  if (isWrong) process.exitCode = 1;
}
await engine.dispose();
