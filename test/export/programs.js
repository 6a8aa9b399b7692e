// Exports a request, builds and runs the program, and holds its files against those that `run` saves.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { unwrap } from '../../common/findings/failure.ts';
import { HOST_CODE_TARGETS } from '../../common/recording.ts';
import { scratchFolder, startEngine } from '../engine/engine.js';

export const TARGETS = Object.keys(HOST_CODE_TARGETS);

const STRICT = '-O0 -Wall -Wextra -Werror';
const ENV = {
  ...process.env,
  CFLAGS: `${STRICT} -pedantic`,
  CXXFLAGS: STRICT,
  // Debian's packages are for its own Python.
  PYTHON: '/usr/bin/python3',
  OPENCV_OPENCL_CACHE_ENABLE: '0',
};

export const runIn = (folder, ...command) =>
  spawnSync(command[0], command.slice(1), { cwd: folder, env: ENV, encoding: 'utf8', timeout: 110_000 });

/** NumPy pads a header as it pleases. */
export function readNpy(path) {
  const bytes = readFileSync(path);
  const start = 10 + bytes.readUInt16LE(8);
  return { header: bytes.toString('latin1', 10, start).trim(), data: bytes.toString('hex', start) };
}

export function startExporter() {
  const fixture = startEngine();
  const scratch = scratchFolder();
  const { engine, requestOf } = fixture;
  let count = 0;

  async function exported(to, source, options = {}, folder = join(scratch.folder, `export ${++count}`)) {
    const report = await engine.exportHostCode(requestOf(source, options), to, folder);
    expect(report.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    const main = report.exported.files.find((file) => file.startsWith('main.') && !file.endsWith('.cl'));
    return { ...report.exported, main: join(folder, main), code: readFileSync(join(folder, main), 'utf8') };
  }

  async function expectSameAsRun({ folder, outputs }, source, options = {}, command = ['sh', 'run.sh']) {
    const { status, stderr } = runIn(folder, ...command);
    expect(status, stderr).toBe(0);
    const report = await engine.run(requestOf(source, options));
    expect(outputs.map(({ name }) => name)).toEqual(report.outputs.map(({ name }) => name));
    for (const [i, { name, ref }] of report.outputs.entries()) {
      const path = join(scratch.folder, 'run.npy');
      unwrap(await engine.save(ref, path));
      expect(readNpy(join(folder, outputs[i].file)), name).toEqual(readNpy(path));
    }
  }

  return { ...fixture, ...scratch, exported, expectSameAsRun };
}
