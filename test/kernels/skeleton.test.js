// In 3-D scikit-image's result depends on its order of work, so a volume's skeleton is judged by what it must keep.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Engine } from 'kernelscope';
import { afterAll, expect, test } from 'vitest';
import { scratchFolder } from '../engine/engine.js';

const { folder } = scratchFolder();
const engine = new Engine();
afterAll(() => engine.dispose());

const python = (verb) =>
  JSON.parse(execFileSync('/usr/bin/python3', [join(import.meta.dirname, 'skeletons.py'), verb], { cwd: folder }));

async function thin(from, to, options) {
  const [input, output] = [from, to].map((name) => join(folder, `${name}.npy`));
  await (await engine.run('skeleton', input, { device: 'pocl', axes: 'zyx', ...options })).save(output);
}

test('a volume keeps its objects, tunnels and cavities with no voxel to spare, and planes are as scikit-image has them', async () => {
  for (const name of python('write')) await thin(name, `${name}-skeleton`);
  for (const method of ['ZHANG_SUEN', 'GUO_HALL']) await thin('planes', method, { planes: true, args: { method } });
  const { differing, volumes } = python('judge');
  expect(differing).toEqual({ ZHANG_SUEN: 0, GUO_HALL: 0 });
  for (const [name, each] of Object.entries(volumes))
    expect(each, name).toMatchObject({ topology: each.expected, outside: 0, spare: 0 });
  expect(volumes.solids.expected).toEqual([3, 2, 3]);
  expect(volumes.solids.bar, 'of its 31 voxels of length').toBeGreaterThan(26);
  expect(volumes.foam.voxels).toBeLessThan(1.2 * volumes.foam.peer);
});
