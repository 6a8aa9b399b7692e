import { expect, it } from 'vitest';
import { join } from 'node:path';
import { unwrap } from '../../common/findings/failure.ts';
import { picture } from '../engine/engine.js';
import { startExporter, TARGETS } from './programs.js';

const { engine, requestOf, exported, expectSameAsRun, folder } = startExporter();

const volume = (width, height, depth) =>
  picture(width, height, { depth, type: 'f32', valueAt: (x, y, _, z) => (x * 7 + y * 13 + z * 31) % 97 });

/** Buffers and images, whole and slice by slice, a conversion, and tables whose length differs from slice to slice. */
const SOURCE = `// @pass rise
  // @pass flip
  // @pass layers
  // @pass shrink
  // @arg src = layers.dst(i32)
  // @arg dst = output(width, height, depth - 1)
  // @pass count
  // @arg total = output(1)
  // @pass list
  // @arg src = shrink.dst
  // @arg total = count.total[0]
  // @arg rows = output(total)
  // @global 1
  kernel void rise(read_only image3d_t src, write_only image3d_t dst) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(dst, at, read_imagef(src, at) + at.z);
  }
  kernel void flip(read_only image2d_t src, write_only image2d_t dst) {
    int x = get_global_id(0), y = get_global_id(1);
    write_imagef(dst, (int2)(x, y), read_imagef(src, (int2)(x, get_image_height(src) - 1 - y)));
  }
  kernel void layers(read_only image2d_array_t src, global float *dst, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    dst[(z * height + y) * width + x] = read_imagef(src, (int4)(x, y, z, 0)).x;
  }
  kernel void shrink(global const int *src, global int *dst, int width, int height) {
    int i = (get_global_id(2) * height + get_global_id(1)) * width + get_global_id(0);
    dst[i] = max(src[i], src[i + width * height]);
  }
  kernel void count(global const int *src, global uint *total) {
    if (src[get_global_id(0)] > 90) atomic_inc(total);
  }
  kernel void list(global const int *src, global short *rows, int total) {
    for (int i = 0, n = 0; n < total; i++) if (src[i] > 90) rows[n++] = src[i];
  }`;

it.each(TARGETS)('a program in %s does on any volume what a run does', async (to) => {
  const program = await exported(to, SOURCE, { input: volume(7, 5, 4) });
  const input = engine.holdPixels(volume(9, 6, 5));
  unwrap(await engine.save(input, join(program.folder, 'input/src.npy')));
  await expectSameAsRun(program, SOURCE, { input });
});

it('what a program cannot do is refused', async () => {
  const source = `// @arg last = previous(dst)
    kernel void sum(global const float *src, global const float *last, global float *dst) {
      dst[get_global_id(0)] = src[get_global_id(0)] + last[get_global_id(0)];
    }`;
  const { findings } = await engine.exportHostCode(
    requestOf(source, { input: volume(3, 2, 2) }),
    'c',
    join(folder, 'no'),
  );
  expect(findings).toMatchObject([{ code: 'export-unsupported', message: expect.stringContaining('slice to slice') }]);
});
