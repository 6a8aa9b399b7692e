// How long the debugger takes on a 1080p RGBA 3×3 convolution, for the first pixel and for each further one.
// Options: --device, and --library, which traces each pass of every entry instead, and takes some minutes. --only names entries.
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { Engine } from 'kernelscope';
import { projectCache, root } from '../scripts/setup/paths.js';
import { HEIGHT, newSource, stripedPicture, WIDTH } from './support/convolution.js';
import { median } from './support/median.js';

const MEASURES = {
  run: ['The first plain run, in a new host'],
  first: ['The first trace, in a new host', 1500],
  edited: ['The first trace of another source', 1500],
  further: ['Each further pixel', 150],
};
const [ROUNDS, PIXELS] = [3, 10];
const options = { device: { type: 'string' }, library: { type: 'boolean' }, only: { type: 'string' } };
const { device, library, only } = parseArgs({ options }).values;

/** As in the window, each source has run before it is traced. The first trace also starts the debugger's host and its compiler. */
async function timeTraces() {
  const picture = stripedPicture();
  const times = { run: [], first: [], edited: [], further: [] };
  async function timed(name, work) {
    const start = performance.now();
    const done = await work();
    times[name]?.push(performance.now() - start);
    return done;
  }
  for (let round = 0; round < ROUNDS; round++) {
    const engine = new Engine();
    for (const kind of ['first', 'edited']) {
      const step = [{ source: newSource(), args: { gain: '0.1', mask: 'array(9, 1)' } }];
      const result = await timed(kind === 'first' && 'run', () => engine.run(step, picture, { device }));
      if (!times.first.length) console.log(`${result.device}, ${WIDTH}×${HEIGHT}, medians of ${ROUNDS} rounds.`);
      for (let pixel = 0; pixel <= PIXELS; pixel++) {
        const at = { x: randomInt(WIDTH), y: randomInt(HEIGHT) };
        const { trace } = await timed(pixel ? 'further' : kind, () => engine.trace(step, picture, { device, at }));
        if (!isDeepStrictEqual(trace.workItem, [at.x, at.y])) throw new Error('Another work-item was traced.');
      }
    }
    await engine.dispose();
  }
  for (const [name, [title, goal]] of Object.entries(MEASURES)) {
    const [ms, most] = [median(times[name]), Math.max(...times[name])].map(Math.round);
    const verdict = goal ? ` Goal: ${goal} ms.${ms > goal ? ' MISSED' : ''}` : '';
    console.log(`${title.padEnd(40)}${ms} ms, at most ${most}.${verdict}`);
  }
}

/** The library's calls do not give a traced launch's outputs, so this takes the engine's own parts. */
async function engineParts() {
  const contents = ['device-manager', 'library'].map((file) => `export * from './main/engine/${file}.ts';`).join('\n');
  const outfile = join(projectCache, 'bench-trace.js');
  const stdin = { contents, resolveDir: root };
  buildSync({
    stdin,
    outfile,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    packages: 'external',
    loader: { '.h': 'text', '.hpp': 'text', '.py': 'text' },
  });
  return import(pathToFileURL(outfile));
}

/** The largest difference, as a share of the largest value. A compiler may fuse other operations in the traced copy. */
function differenceOf(...outputs) {
  const [a, b] = outputs.map(({ value }) =>
    (value.picture ? [value.picture] : value.table.columns).flatMap(({ data }) => Array.from(data, Number)),
  );
  if (a.length !== b.length) return Infinity;
  const most = (values) => values.reduce((one, other) => Math.max(one, Math.abs(other)), 0);
  return (
    most(a.map((value, i) => (Object.is(value, b[i]) ? 0 : value - b[i]))) / (most(a.filter(Number.isFinite)) || 1)
  );
}

async function traceLibrary() {
  const { DeviceManager, listLibrary } = await engineParts();
  const engine = new DeviceManager();
  const [width, height] = [48, 32];
  const data = new Uint8Array(width * height).map((_, i) =>
    Math.max(0, 255 * Math.sin((i % width) / 3) * Math.cos(i / width / 3)),
  );
  const input = engine.holdPixels({ width, height, channels: 1, type: 'u8', data });
  for (const { name, source, file } of listLibrary().filter((entry) => only?.split(',').includes(entry.name) ?? true)) {
    const request = { passes: [{ source, file }], input, device, timeoutSeconds: 60 };
    const ran = await engine.run(request);
    const expected = new Map(
      await Promise.all(ran.outputs.map(async (each) => [each.name, await engine.read(each.ref)])),
    );
    const faults = ran.ok ? [] : ran.findings.map(({ message }) => message);
    const remarks = [];
    for (const { name: pass, repeats = 1, rounds, result } of ran.passes.filter(
      (each) => each.kernelMs !== undefined,
    )) {
      const { rows } = ran.outputs.find((each) => each.name === result)?.info ?? { rows: 0 };
      const place = rows === 0 ? { workItem: [0] } : { at: { x: 0 } };
      const { trace, findings, outputs } = await engine.trace(request, {
        ...place,
        pass,
        inRepeat: rounds ? undefined : repeats - 1,
        keepsOutputs: true,
      });
      const news = findings.filter(
        ({ severity, code }) => severity !== 'note' && !ran.findings.some((each) => each.code === code),
      );
      faults.push(
        ...news.map(({ message }) => `${pass}: ${message}`),
        ...(trace?.steps.length ? [] : [`${pass}: no trace`]),
      );
      remarks.push(`${trace?.steps.length}${trace?.writers?.count === 0 ? ' (no writer)' : ''}`);
      for (const output of outputs.filter((each) => each.pass === pass)) {
        const difference = differenceOf(expected.get(output.name), await engine.read(output.ref));
        // Which of two atomics comes first is up to the device, and a later pass puts such links and slots in order.
        if (difference)
          (difference <= 1e-5 || /^(links|slots)$/.test(output.parameter) ? remarks : faults).push(
            `${output.name} differs by ${difference.toPrecision(2)}`,
          );
      }
    }
    console.log(
      `${name.padEnd(24)} steps: ${remarks.join(', ')}${faults.map((each) => `\n  FAILED ${each}`).join('')}`,
    );
    if (faults.length) process.exitCode = 1;
  }
  await engine.dispose();
}

await (library ? traceLibrary() : timeTraces());
