// Pictures with axes whose values tell where they lie, and a plain way to get at their samples.
import { join } from 'node:path';
import { SAMPLE_ARRAYS, sampleCountOf } from '../../common/picture.ts';
import { writeImage } from '../../main/images/index.ts';
import { scratchFolder } from '../engine/engine.js';

/** `valueAt` takes `{ x, y, z, c, t }`. More than one channel are stains. */
export function hyperstack(
  { x: width, y: height, z: depth = 1, c: channels = 1, t: times = 1 },
  valueAt,
  type = 'u16',
) {
  const stains = channels > 1 ? Array.from({ length: channels }, (_, c) => `stain ${c}`) : undefined;
  const shape = { width, height, depth, times, channels, stains, type, spacing: { x: 0.5, y: 0.5, z: 2, unit: 'µm' } };
  const data = new SAMPLE_ARRAYS[type](sampleCountOf(shape)).map((_, i) => {
    const along = (step, size) => Math.floor(i / step) % size;
    const area = width * height;
    const [c, z, t] = [along(area, channels), along(area * channels, depth), along(area * channels * depth, times)];
    return valueAt({ x: i % width, y: along(width, height), z, c, t });
  });
  return { ...shape, data };
}

export const place = ({ x, y, z, c, t }) => 10_000 * t + 1000 * z + 100 * c + 10 * y + x;

/** A folder for the length of a test file. `put` writes a picture there, and gives its path. */
export function pictureFolder() {
  const { folder, write } = scratchFolder();
  const at = (name) => join(folder, name);
  return { folder, write, at, put: (name, picture) => writeImage(at(name), picture).then(() => at(name)) };
}
