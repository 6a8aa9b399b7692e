// @title Sobel
// @group Filters
// @about Shows edges: the magnitude of the Sobel gradient, as floating values.
//
// @arg src = input(packed)
#include "library/strip-launch.h"
// @param RUN = GPU ? 4 : 16 [4, 8, 16]
// @param ROWS = 8 [2, 4, 8, 16]
// @param VOLUME = depth > 1
// @arg depth = depth
// @global (width * CHANNELS + RUN - 1) / RUN, (height + ROWS - 1) / ROWS, depth
// @halo 1
#define OUT float
#include "library/sobel.h"

INLINE Floats magnitude_of(Floats x, Floats y, Floats z) {
  const Floats size = fabs(x) + fabs(y) + fabs(z), by = RESCALING(size, Floats);
  x *= by, y *= by, z *= by;
  return sqrt(x * x + y * y + z * z) / by;
}

kernel void sobel(global const T *restrict src, global float *restrict dst, int width, int height, int depth) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  const Ints is_alpha = columns_of(strip) % CHANNELS >= COLOURS;
#if VOLUME
  const size_t slice = slice_start(strip, 0, depth);
  for (int dy = 0; dy < ROWS; dy++) {
    Floats g[3];
    gradient_in_volume(g, src, strip, dy, depth);
    const Floats magnitude = magnitude_of(g[0], g[1], g[2]);
    store(dst + slice, strip, dy, select(magnitude, load_floats(src + slice, strip, 0, dy), is_alpha));
  }
#else
  SobelRows rows = {0};
  UNROLL_ROWS for (int dy = -1; dy < ROWS + 1; dy++) {
    const Gradient g = next_gradient(&rows, src, strip, 0, dy);
    store(dst, strip, dy - 1, select(magnitude_of(g.x, g.y, 0), load_floats(src, strip, 0, dy - 1), is_alpha));
  }
#endif
}
