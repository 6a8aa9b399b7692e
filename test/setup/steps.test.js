import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { electronArguments, electronPath } from '../../scripts/electron.js';
import { withLock } from '../../scripts/setup/lock.js';
import { makeIfStale } from '../../scripts/setup/stamps.js';
import { unmet } from '../../scripts/setup/system.js';

const folder = mkdtempSync(join(tmpdir(), 'kernelscope-setup-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('makes a thing again only after its input, output or settings changed, or it failed', async () => {
  const [input, output, stamp] = ['input', 'output', 'stamp'].map((name) => join(folder, name));
  const isMade = async (settings) => {
    let made = false;
    await makeIfStale(stamp, settings, () => {
      made = true;
      writeFileSync(output, 'made');
      return { inputs: [input], outputs: [output] };
    });
    return made;
  };
  writeFileSync(input, 'a');
  expect([await isMade(1), await isMade(1), await isMade(2)]).toEqual([true, false, true]);
  writeFileSync(input, 'ab');
  expect([await isMade(2), await isMade(2)]).toEqual([true, false]);
  rmSync(output);
  expect(await isMade(2)).toBe(true);
  await expect(makeIfStale(stamp, 3, () => Promise.reject(new Error('broken')))).rejects.toThrow('broken');
  expect(await isMade(2)).toBe(true);
});

it("waits for a living process's lock, and takes over a dead one's", async () => {
  const lock = join(folder, 'lock');
  const events = [];
  writeFileSync(lock, String(process.ppid));
  const waiting = withLock(lock, () => events.push('ran'));
  events.push('owner died');
  writeFileSync(lock, String(spawnSync('true').pid));
  await waiting;
  expect(events).toEqual(['owner died', 'ran']);
});

it('counts renamed and provided packages as installed, and removed ones as missing', () => {
  const listing = 'installed,libasound2t64,\ninstalled,nvidia-loader,libopencl1 (= 3.0), other\nconfig-files,xvfb,\n';
  const dependencies = ['libasound2t64 | libasound2', 'ocl-icd-libopencl1 | libopencl1', 'xvfb', 'g++'];
  expect(unmet(dependencies, listing)).toEqual(['xvfb', 'g++']);
});

it('has installed an Electron that starts, and turns its sandbox off only for root', () => {
  expect(spawnSync(electronPath(), ['--no-sandbox', '--version'], { encoding: 'utf8' }).stdout).toMatch(/^v41\./);
  expect(electronArguments().includes('--no-sandbox')).toBe(process.getuid() === 0);
});

it('takes no other Electron in place of one that the user has named', () => {
  const script = "import('./scripts/setup/electron.js').then((step) => step.installElectron())";
  const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: folder };
  const { stderr } = spawnSync(process.execPath, ['-e', script], { env, encoding: 'utf8' });
  expect(stderr).toContain(`ELECTRON_OVERRIDE_DIST_PATH is ${folder}, which holds no Electron.`);
});
