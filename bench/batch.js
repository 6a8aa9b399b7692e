// 1080p PNGs through `kernelscope run`, beside a PyOpenCL and OpenCV loop. Start-up counts on both sides.
// Options: --count N, --device WHICH, and --memory, which also runs ten times as many for their peak memory,
// in 16 GB of disk.
// It needs Linux, and PyOpenCL, OpenCV and scikit-image in $PYTHON (by default /usr/bin/python3).
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readImage } from 'kernelscope';
import { measureIn } from './support/measured-command.js';
import { PYTHON } from './support/peers.js';

const { values: options } = parseArgs({
  options: { count: { type: 'string', default: '500' }, device: { type: 'string' }, memory: { type: 'boolean' } },
});
const count = Number(options.count);

const SOURCE = `// @arg src = input(rgb)
// @global 3 * width, height
kernel void smooth(global const uchar *src, global uchar *dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), pitch = 3 * width;
  int above = src[max(y - 1, 0) * pitch + x], below = src[min(y + 1, height - 1) * pitch + x];
  dst[y * pitch + x] = (above + 2 * src[y * pitch + x] + below + 2) >> 2;
}`;

const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
const at = (...names) => join(folder, ...names);

const measure = (...words) => measureIn(folder, ...words);

const python = (...args) => measure(PYTHON, join(import.meta.dirname, 'batch.py'), ...args);

function kernelscope(inputs, outputs) {
  const device = options.device ? ['--device', options.device] : [];
  const args = ['run', 'smooth.cl', '-i', inputs, '-o', `${outputs}/{name}.png`, '--json', ...device];
  return measure(process.execPath, join(import.meta.dirname, '../dist/cli.js'), ...args);
}

function row({ seconds, cpu, peak }, outputs) {
  const names = readdirSync(at(outputs));
  return {
    pictures: names.length,
    'pictures/s': Number((names.length / seconds).toFixed(1)),
    'CPU ms each': Math.round((1000 * cpu) / names.length),
    'MB a file': Number((statSync(at(outputs, '0.png')).size / 1e6).toFixed(2)),
    'peak MB': Math.round(peak),
  };
}

try {
  writeFileSync(at('smooth.cl'), SOURCE);
  await python('make', 'in', count);
  const ours = await kernelscope('in', 'ours');
  const { name } = JSON.parse(ours.printed).device;
  const theirs = await python('loop', 'smooth.cl', 'in', 'theirs', name);
  const [a, b] = await Promise.all(['ours', 'theirs'].map((side) => readImage(at(side, `${count - 1}.png`))));
  if (Buffer.compare(a.data, b.data)) throw new Error('The two sides made different pixels.');
  const table = { Kernelscope: row(ours, 'ours'), 'PyOpenCL and OpenCV': row(theirs, 'theirs') };
  const verdicts = [`${(theirs.seconds / ours.seconds).toFixed(2)} times as fast on ${name} (goal: at least 1)`];
  if (options.memory) {
    for (const side of ['ours', 'theirs']) rmSync(at(side), { recursive: true });
    await python('make', 'more', 10 * count);
    const more = await kernelscope('more', 'ours');
    table['Kernelscope, ten times as many'] = row(more, 'ours');
    verdicts.push(`${(more.peak / ours.peak).toFixed(2)} times the peak memory (goal: the same)`);
  }
  console.table(table);
  console.log(verdicts.join('\n'));
} finally {
  rmSync(folder, { recursive: true });
}
