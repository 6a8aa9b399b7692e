// libvips takes ten times as long to start as a whole codec thread does.
import { expect, test, vi } from 'vitest';
import { decode } from '../../main/images/decode.ts';
import { encode } from '../../main/images/encode.ts';
import { memoryInput } from '../../main/images/input.ts';
import { SAMPLES } from './samples.js';

vi.mock('wasm-vips', () => ({ default: () => Promise.reject(new Error('libvips was started')) }));

test('PNG, TIFF and .npy are read, and PNG is written, without libvips', async () => {
  for (const [, { file }] of Object.entries(SAMPLES).filter(([name]) => /^(PNG|TIFF|npy)/.test(name))) {
    const picture = await decode(memoryInput(file));
    expect((await encode('png', picture, {})).chunks).not.toEqual([]);
  }
  await expect(encode('jpeg', await decode(memoryInput(SAMPLES.PAM.file)), {})).rejects.toThrow('was started');
});
