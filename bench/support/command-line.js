// The kernelscope command on a picture of noise, for the benchmarks that judge what it prints.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chooseDevice, writeImage } from 'kernelscope';
import { root } from '../../scripts/setup/paths.js';

export const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/** What the command prints with `--json`. */
export function kernelscope(words, env) {
  const { stdout } = spawnSync(process.execPath, [join(root, 'dist/cli.js'), ...words.map(String), '--json'], {
    env: { ...process.env, ...env },
    maxBuffer: Infinity,
  });
  const answer = JSON.parse(stdout);
  if (!answer.ok) throw new Error(answer.findings.map(({ message }) => message).join('\n'));
  return answer;
}

export const deviceOf = (selector) => chooseDevice(kernelscope(['devices']).devices, selector);

/** Gives the path of a grey picture of floats from 0 to 1. */
export async function writeNoise(width, height) {
  const path = join(folder, 'noise.npy');
  const data = new Float32Array(width * height).map((_, i) => (Math.imul(i, 2654435761) >>> 8) / 2 ** 24);
  await writeImage(path, { width, height, channels: 1, type: 'f32', data });
  return path;
}
