import { it } from 'vitest';
import { picture } from '../engine/engine.js';
import { startExporter, TARGETS } from './programs.js';

const { exported, expectSameAsRun } = startExporter();

/** Starts from the input, a fill and the same round; a conversion, an image, two flags, and a count that is worked out. */
const SOURCE = `// @let rounds = 2
  // @loop rounds + (width > 1)
  // @pass blend
  // @arg src = previous(shade.dst)
  // @arg other = previous(blend.dst, output(fill=3))
  // @pass whole
  // @arg src = blend.dst(i32)
  // @pass shade
  // @endloop
  // @loop 50 while changed
  // @pass first halve
  // @arg src = previous(second.dst)
  // @arg changed = output(1)
  // @pass second halve
  // @arg src = previous(dst)
  // @arg changed = output(1)
  // @endloop
  #define I (get_global_id(1) * width + get_global_id(0))
  kernel void blend(global const float *src, global const float *other, global float *dst, int width) { dst[I] = src[I] + other[I]; }
  kernel void whole(global const int *src, global float *dst, int width) { dst[I] = src[I] % 101; }
  kernel void shade(read_only image2d_t src, write_only image2d_t dst) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, at, read_imagef(src, at) + at.x);
  }
  kernel void halve(global const float *src, global float *dst, global int *changed, int width) {
    dst[I] = src[I] > 3 ? src[I] / 2 : src[I];
    if (dst[I] != src[I]) *changed = 1;
  }`;

it.each(TARGETS)('%s takes the passes of loops round, on each slice too', async (target) => {
  for (const depth of { pyopencl: [undefined], opencv: [3] }[target] ?? [undefined, 3]) {
    const input = picture(5, 4, { depth, type: 'f32' });
    await expectSameAsRun(await exported(target, SOURCE, { input }), SOURCE, { input });
  }
});
