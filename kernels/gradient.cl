// @title Gradient
// @group Filters
// @about The signed Sobel derivative of the grey values, across, down or through a volume.
//
// @let vertical = 0 [0, 1]
// @let along_z = 0 [0, 1]
// @require !along_z || depth > 1 && !vertical "along_z takes a volume, and vertical as 0"
// @require channels <= 4 "the picture must be grey or colour"
//
// @param VERTICAL = vertical != 0
// @param ALONG_Z = along_z != 0
// @param VOLUME = depth > 1
// @param BYTES = sample_bytes
// @param T = sample_type
// @param GPU = is_gpu
// @param RUN = !GPU ? 16 : width % 8 ? 4 : 8 [4, 8, 16]
// @param ROWS = GPU ? 4 : 16 [2, 4, 8, 16]
// @param ALIGNED = GPU && width % RUN == 0
// @global (width + RUN - 1) / RUN, (height + ROWS - 1) / ROWS, depth
// @arg depth = depth
// @halo 1
// @local up to 32, 4
// @round local
#if BYTES == 1
#define OUT short
#else
#define OUT float
#endif
#include "library/sobel.h"

kernel void gradient(global const T *restrict src, global OUT *restrict dst, int width, int height, int depth) {
  const Strip strip = this_strip(width, height);
  if (is_outside(strip)) return;
#if VOLUME
  for (int dy = 0; dy < ROWS; dy++) {
    Floats slopes[3];
    gradient_in_volume(slopes, src, strip, dy, depth);
    store(dst + slice_start(strip, 0, depth), strip, dy, rounded(slopes[ALONG_Z ? 2 : VERTICAL]));
  }
#else
  SobelRows rows = {0};
  UNROLL_ROWS for (int dy = -1; dy < ROWS + 1; dy++) {
    const Gradient g = next_gradient(&rows, src, strip, 0, dy);
    store(dst, strip, dy - 1, rounded(VERTICAL ? g.y : g.x));
  }
#endif
}
