// @title Unsharp mask
// @group Filters
// @about Sharpens by adding back what a Gaussian blur takes away.
//
// @let sigma = 2 [0.3..20]
// @arg amount = 1 [0.0..5.0]
// @let radius = (int)ceil((sample_bytes == 1 ? 3 : 4) * sigma)
// @require sigma > 0 && radius >= 0 && radius <= 512 "sigma must be above 0, and the radius at most 512"
// @arg weights = gaussian(sigma, radius)
//
// @param RADIUS = radius
// @arg src = input(packed)
// @arg dst = output(stored)
#include "library/strip-launch.h"
#include "library/separable.h"

kernel void unsharp_mask(global const T *restrict src, global T *restrict dst, int width, int height, float amount,
                         constant float *weights) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  FOR_EACH_FILTERED_ROW(src, strip, weights, {
    const Floats sharp = load_floats(src, strip, 0, row);
    store(dst, strip, row, saturated(sharp + amount * (sharp - filtered)));
  })
}
