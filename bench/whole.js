// A slide larger than memory, and a long time series, each blurred from file to file by `kernelscope run`.
// Options: --side N (40,000), --times N (200, and ten times that), --device WHICH. It needs Linux, 4 GB of disk, and
// tifffile and SciPy in $PYTHON (by default /usr/bin/python3), which make the inputs and judge the results.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measureIn } from './support/measured-command.js';
import { PYTHON } from './support/peers.js';

const { values: options } = parseArgs({
  options: {
    side: { type: 'string', default: '40000' },
    times: { type: 'string', default: '200' },
    device: { type: 'string' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));

const python = (...args) => measureIn(folder, PYTHON, join(import.meta.dirname, 'whole.py'), ...args);

async function blur(kind, size) {
  await python(kind, size);
  const device = options.device ? ['--device', options.device] : [];
  const args = ['run', 'gaussian', '-i', 'in.tif', '-o', 'out.tif', '--json', ...device];
  const { seconds, cpu, peak } = await measureIn(
    folder,
    process.execPath,
    join(import.meta.dirname, '../dist/cli.js'),
    ...args,
  );
  const { printed } = await python(`judge-${kind}`);
  for (const name of ['in.tif', 'out.tif']) rmSync(join(folder, name));
  return {
    seconds: +seconds.toFixed(1),
    'CPU s': +cpu.toFixed(1),
    'peak MB': Math.round(peak),
    'from SciPy': +printed,
  };
}

try {
  // So that the driver's cache holds the programs for every timed run.
  await blur('series', 2);
  const [short, long] = [await blur('series', options.times), await blur('series', 10 * options.times)];
  const slide = await blur('slide', options.side);
  console.table({
    [`${options.times} time points`]: short,
    'ten times as many': long,
    [`${options.side}² slide`]: slide,
  });
  const ratio = (key) => (long[key] / short[key]).toFixed(2);
  console.log(
    `Ten times the series: ${ratio('peak MB')} times the memory (goal: 1), ${ratio('seconds')} times the time (goal: 10)`,
  );
  console.log(`The slide: ${slide['peak MB']} MB (goal: under 1,500)`);
} finally {
  rmSync(folder, { recursive: true });
}
