// Folders of small pictures, and kernels whose results on them are known.
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { runBatch } from '../../main/engine/batch/batch.js';
import { DeviceManager } from '../../main/engine/device-manager.js';
import { readImage, writeImage } from '../../main/images/index.js';
import { picture, scratchFolder } from '../engine/engine.js';
import { greyTags, tiff } from '../images/samples.js';

/** Adds 1 to each value and sums the input. A picture that starts with 66 crashes it, and one with 99 hangs it. */
export const ADD_ONE = `
// @arg sums = output(2)
kernel void add_one(global const ushort *src, global ushort *dst, volatile global uint *sums) {
  size_t i = get_global_id(0);
  if (src[0] == 66) dst[i + ((size_t)src[0] << 40)] = 1;
  while (src[0] == 99) sums[0]++;
  dst[i] = src[i] + 1;
  atomic_inc(sums);
  atomic_add(sums + 1, src[i]);
}`;

/** Pages of 2 × 1 pixels. */
export const stack = (...values) =>
  tiff({ ...greyTags(2, 1, 8), 270: `ImageJ=1.54\nimages=${values.length / 2}\n`, 279: [2] }, Buffer.from(values));

/** Gives a function that runs a batch in a folder. Outputs are written as after `-o`. */
export function batchRunner() {
  const engine = new DeviceManager();
  afterAll(() => engine.dispose());
  return ({ folder }, outputs, { source = ADD_ONE, bindings, file, inputs = ['in'], observer, ...rest } = {}) => {
    const run = { passes: [{ source, bindings, file }], folder, device: 'pocl', timeoutSeconds: 60 };
    const destinations = outputs.map((text) => text.split('=').reverse()).map(([path, name]) => ({ path, name }));
    return runBatch(engine, { run, inputs, outputs: destinations, ...rest }, observer);
  };
}

/** Gives a function that makes a folder. Each file is its bytes, or the value of a flat picture of 2 × 2. */
export function folderMaker() {
  const scratch = scratchFolder();
  return async (files = {}) => {
    const folder = mkdtempSync(join(scratch.folder, 'batch-'));
    const at = (name) => join(folder, name);
    const put = async (name, content) => {
      if (typeof content === 'number') await writeImage(at(name), picture(2, 2, { valueAt: () => content }));
      else if (content.width) await writeImage(at(name), content);
      else scratch.write(at(name).slice(scratch.folder.length), content);
    };
    for (const [name, content] of Object.entries(files)) await put(name, content);
    return {
      ...{ folder, at, put },
      list: (name = '.') =>
        readdirSync(at(name))
          .filter((each) => each !== '.kernelscope')
          .sort(),
      text: (name) => readFileSync(at(name), 'utf8'),
      values: async (name) => [...(await readImage(at(name))).data],
    };
  };
}
