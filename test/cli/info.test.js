import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeImage } from '../../main/images/index.js';
import { scratchFolder } from '../engine/engine.js';
import { answerOf, kernelscope } from './command.js';

const { folder: cwd } = scratchFolder();
const spacing = { x: 0.1, y: 0.2, z: 0.4, unit: 'µm' };
const stack = { width: 6, height: 5, depth: 3, channels: 2, stains: ['DAPI', 'GFP'], type: 'u8', spacing };
for (const name of ['a.tif', 'a.npy']) await writeImage(join(cwd, name), { ...stack, data: new Uint8Array(180) });

test('info gives sizes, spacing and names, without an OpenCL driver', async () => {
  expect(await answerOf(['info', 'a.tif'], { cwd, env: { OCL_ICD_VENDORS: cwd } })).toMatchObject({
    status: 0,
    sizes: { x: 6, y: 5, z: 3, c: 2, t: 1 },
    spacing: { x: 0.1, y: 0.2, z: 0.4 },
    unit: 'um',
    stains: ['DAPI', 'GFP'],
  });
});

test('info names the choices for unclear axes, and follows the one given', async () => {
  const unclear = await kernelscope(['info', 'a.npy'], { cwd });
  expect(unclear).toMatchObject({ status: 2, stderr: expect.stringContaining('zcyx, tzyx or tcyx') });
  expect((await kernelscope(['info', 'a.npy', '--axes', 'tcyx'], { cwd })).stdout).toContain('z 1, c 2, t 3');
  expect((await answerOf(['info', 'a.npy', '--axes', 'zzyx'], { cwd })).codes).toEqual(['usage']);
});
