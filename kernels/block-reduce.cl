// @title Block reduction
// @group Measurement
// @about Bins each square or cubic block into one pixel: its mean, sum, minimum, maximum or standard deviation.
//
// A block that the border cuts off is reduced over the pixels that it has.
//
// @arg size = 8 [2..64]
// @arg size_z = depth > 1 ? size : 1
// @arg reduction = MEAN
// @require size >= 1 && size_z >= 1 "size must be at least 1"
//
// @param T = sample_type
// @param CHANNELS = channels
// @arg src = input(packed)
// @arg dst = output((width + max(size, 1) - 1) / max(size, 1), (height + max(size, 1) - 1) / max(size, 1), (depth + max(size_z, 1) - 1) / max(size_z, 1), rescaled)
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @arg blocks = [width(dst), height(dst)]
// @spacing pixel_width * size, pixel_height * size, pixel_depth * size_z
// @arg depth = depth
// @global width(dst) * channels, height(dst), depth(dst)
// @local up to 32, 2
// @round local
#include "library/summary.h"

kernel void block_reduce(global const T *src, global float *dst, int width, int height, int depth, int2 blocks, int size,
                         int size_z, Reduction reduction, Real slope, Real intercept) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x >= blocks.x * CHANNELS || y >= blocks.y) return;
  const int left = x / CHANNELS * size, right = min(left + size, width), channel = x % CHANNELS;
  Summary block = {0};
  for (int slice = z * size_z; slice < min((z + 1) * size_z, depth); slice++)
    for (int row = slice * height + y * size; row < slice * height + min((y + 1) * size, height); row++)
      block = extended(block, src, (row * width + left) * CHANNELS + channel, (row * width + right) * CHANNELS, CHANNELS);
  dst[(z * blocks.y + y) * blocks.x * CHANNELS + x] =
      reduced(rescaled(block, slope, intercept), channel < COLOURS ? reduction : MEAN);
}
