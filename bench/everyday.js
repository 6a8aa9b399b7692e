// The library on pictures and at settings that people use, beside the fastest of OpenCV's two paths and, on a GPU, CuPy.
// Options: --device, --only PATTERN (of a row's name). The rows are in everyday.py, which runs in $PYTHON.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Engine, readImage } from 'kernelscope';
import { deviceOf, folder } from './support/command-line.js';
import { millisecondsOf } from './support/entry-time.js';
import { geometricMean, openCvSettings, PYTHON } from './support/peers.js';

const { values: options } = parseArgs({ options: { device: { type: 'string' }, only: { type: 'string' } } });
const { name: device, type } = deviceOf(options.device);
const words = [join(import.meta.dirname, 'everyday.py'), folder, type, options.only ?? ''];
const peer = JSON.parse(execFileSync(PYTHON, words, { env: { ...process.env, ...openCvSettings(type === 'gpu') } }));
if (peer.device !== device) throw new Error(`OpenCV runs on ${peer.device}, not on ${device}.`);
if (!peer.rows.length) throw new Error(`No row's name matches ${options.only}.`);

const greatestOf = (data) => data.reduce((a, b) => Math.max(a, b));

function agrees(data, expected, tolerance) {
  if (tolerance === null) return greatestOf(data) === greatestOf(expected);
  return data.length === expected.length && data.every((value, i) => Math.abs(value - expected[i]) <= tolerance);
}

const engine = new Engine();
const [table, speedUps] = [{}, []];
for (const { name, entry, args, input, expected, tolerance, peers } of peer.rows) {
  const ours = await millisecondsOf(engine, entry, input, { args, device });
  const [[fastest, theirs]] = Object.entries(peers).sort(([, a], [, b]) => a - b);
  const { data } = (await engine.run(entry, input, { args, device })).picture();
  const isRight = agrees(data, (await readImage(expected)).data, tolerance);
  if (!isRight) process.exitCode = 1;
  speedUps.push(theirs / ours);
  const [ms, peerMs, speedUp] = [ours, theirs, theirs / ours].map((value) => Number(value.toPrecision(3)));
  table[name] = { ms, fastest, 'its ms': peerMs, 'speed-up': speedUp, agrees: isRight };
}
await engine.dispose();
console.log(device);
console.table(table);
const goals = type === 'gpu' ? '4×, and 1× for any row' : '1.25×, and 0.33× for any row';
console.log(`Geometric mean of the speed-ups: ${geometricMean(speedUps).toFixed(2)}× (goal: ${goals})`);
