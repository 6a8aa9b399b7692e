// @title Box blur
// @group Filters
// @about Replaces each pixel by the mean of the square around it.
//
// @let radius = 2 [1..50]
// @require radius >= 0 && radius <= 512 && radius == (int)radius "radius must be a whole number from 0 to 512"
// @arg weights = array(2 * radius + 1, 1.0 / (2 * radius + 1))
//
// @param RADIUS = radius
// @arg src = input(packed)
// @arg dst = output(stored)
#include "library/strip-launch.h"
#include "library/separable.h"

kernel void box(global const T *restrict src, global T *restrict dst, int width, int height, constant float *weights) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  FOR_EACH_FILTERED_ROW(src, strip, weights, store(dst, strip, row, rounded(filtered)))
}
