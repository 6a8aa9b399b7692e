// @title Harris corners
// @group Filters
// @about Scores corners: above 0 where the picture changes in every direction, and below 0 along edges.
//
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @local up to 32, 4
// @round local
#include "library/sample.h"

INLINE float neighbour(float value, float own) {
  return IS_NAN_SAMPLE(value) || IS_NAN_SAMPLE(own) ? own : value;
}

// @pass slopes find_slopes
// @arg full_scale = white
// @halo 1
kernel void find_slopes(global const T *src, global float2 *dst, int width, int height, float full_scale) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
#define AT(dx, dy) neighbour(src[nearest_pixel(x + (dx), y + (dy), width, height)], src[y * width + x])
  const float across = AT(1, -1) - AT(-1, -1) + 2 * (AT(1, 0) - AT(-1, 0)) + (AT(1, 1) - AT(-1, 1));
  const float down = AT(-1, 1) - AT(-1, -1) + 2 * (AT(0, 1) - AT(0, -1)) + (AT(1, 1) - AT(1, -1));
  dst[y * width + x] = (float2)(across, down) / (4 * full_scale);
}

// @pass score score_corners
// @arg slopes = slopes.dst
// @arg dst = output(grey)
// @arg radius = 1 [1..10]
// @arg k = 0.04 [0.01..0.2]
// @halo max(radius, 0)
// @require radius >= 0 && radius <= 64 "radius must be from 0 to 64"
kernel void score_corners(global const float2 *slopes, global float *dst, int width, int height, int radius, float k) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  // The structure tensor of the square around the pixel: xx, xy and yy.
  float3 tensor = 0;
  int count = (2 * radius + 1) * (2 * radius + 1);
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      const float2 slope = slopes[nearest_pixel(x + dx, y + dy, width, height)];
      if (IS_NAN_SAMPLE(slope.x)) count--;
      else tensor += slope.xxy * slope.xyy;
    }
  }
  tensor /= IS_NAN_SAMPLE(slopes[y * width + x].x) ? NAN : count;
  const float trace = tensor.s0 + tensor.s2;
  dst[y * width + x] = tensor.s0 * tensor.s2 - tensor.s1 * tensor.s1 - k * trace * trace;
}
