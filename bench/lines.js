// How long `kernelscope profile --lines` takes on a 1080p RGBA 3×3 convolution, from the command's start to its end.
// Options: --device, and --library, which profiles every entry by line instead, and takes some minutes. --only names entries.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Engine, writeImage } from 'kernelscope';
import { deviceOf, folder, kernelscope } from './support/command-line.js';
import { HEIGHT, newSource, stripedPicture, WIDTH } from './support/convolution.js';
import { median } from './support/median.js';

const GOAL_SECONDS = 3;
const ROUNDS = 3;
const options = { device: { type: 'string' }, library: { type: 'boolean' }, only: { type: 'string' } };
const { device: selector, library, only } = parseArgs({ options }).values;
const device = deviceOf(selector);

/** No cache knows the kernel. The first round is left out, since it also builds the kernels that measure the peaks. */
async function timeConvolution() {
  const [picture, source] = [join(folder, 'picture.npy'), join(folder, 'convolve.cl')];
  await writeImage(picture, stripedPicture());
  function secondsOf(...more) {
    writeFileSync(source, `// @arg gain = 0.1\n// @arg mask = array(9, 1)${newSource()}`);
    const start = performance.now();
    const { lines } = kernelscope(['profile', source, '-i', picture, '--device', device.index, ...more]);
    if (!lines.some(({ executions }) => executions === 9 * WIDTH * HEIGHT)) throw new Error('The count is wrong.');
    return (performance.now() - start) / 1000;
  }
  console.log(`${device.name}, ${WIDTH}×${HEIGHT}, medians of ${ROUNDS} rounds. Goal: ${GOAL_SECONDS} s.`);
  console.log(`${'first ever'.padEnd(12)}${secondsOf('--lines').toFixed(2)} s`);
  for (const flag of ['--lines', '--listing']) {
    const seconds = median(Array.from({ length: ROUNDS }, () => secondsOf(flag)));
    console.log(`${flag.padEnd(12)}${seconds.toFixed(2)} s${seconds > GOAL_SECONDS ? ' MISSED' : ''}`);
  }
}

async function profileLibrary() {
  const engine = new Engine();
  const [width, height] = [96, 64];
  const data = new Uint8Array(width * height).map((_, i) =>
    Math.max(0, 255 * Math.sin((i % width) / 3) * Math.cos(i / width / 3)),
  );
  const picture = { width, height, channels: 1, type: 'u8', data };
  for (const { name } of kernelscope(['list']).entries.filter(
    (entry) => only?.split(',').includes(entry.name) ?? true,
  )) {
    try {
      const how = { device: `${device.index}`, seconds: 0.01, lines: true, listing: true };
      const { ok, findings, lines, counting, profile } = await engine.profile(name, picture, how);
      if (!ok) throw new Error(findings[0].message);
      const unseen = profile.passes.find((pass) => !lines.some((row) => row.pass === pass.name && row.executions));
      if (unseen) throw new Error(`${unseen.name} has no counts.`);
      const linked = counting.passes.flatMap(({ listing }) => listing?.instructions.filter(({ line }) => line) ?? []);
      const output = counting.digest === profile.digest ? 'the same output' : 'ANOTHER OUTPUT';
      console.log(
        `${name.padEnd(24)}${profile.passes.length} passes, ${lines.length} lines, ${linked.length} linked instructions, ${output}`,
      );
    } catch ({ message }) {
      console.log(`${name.padEnd(24)}FAILED ${message}`);
      process.exitCode = 1;
    }
  }
  await engine.dispose();
}

await (library ? profileLibrary() : timeConvolution());
