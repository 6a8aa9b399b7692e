// @title Gaussian blur
// @group Filters
// @about Smooths with a Gaussian bell, whose width is sigma pixels.
//
// The bell is cut off at 3 sigma for 8 bits, and at 4 sigma for types that would show the difference.
//
// @let sigma = 2 [0.3..20]
// @let radius = (int)ceil((sample_bytes == 1 ? 3 : 4) * sigma)
// @require sigma > 0 && radius >= 0 && radius <= 512 "sigma must be above 0, and the radius at most 512"
// @arg weights = gaussian(sigma, radius)
//
// @param RADIUS = radius
// @arg src = input(packed)
// @arg dst = output(stored)
#include "library/strip-launch.h"
#include "library/separable.h"

kernel void gaussian(global const T *restrict src, global T *restrict dst, int width, int height,
                     constant float *weights) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  FOR_EACH_FILTERED_ROW(src, strip, weights, store(dst, strip, row, rounded(filtered)))
}
