// @title Adaptive threshold
// @group Point and colour
// @about Makes a mask of what is brighter than its surroundings, whatever the lighting.
//
// A pixel is set where its grey value is above the mean of the square around it, less the offset.
//
// @let radius = 12 [1..50]
// @require radius >= 0 && radius <= 512 && radius == (int)radius "radius must be a whole number from 0 to 512"
// @arg offset = white * 5.0 / 255
// @arg invert = 0 [0, 1]
// @arg ones = array(2 * radius + 1, 1)
// @require channels <= 4 "the picture must be grey or colour"
//
// @param RADIUS = radius
#include "library/strip-launch.h"
// @param CHANNELS = 1
#define OUT uchar
#include "library/separable.h"

kernel void adaptive_threshold(global const T *restrict src, global uchar *restrict dst, int width, int height,
                               float offset, int invert, constant float *ones) {
  const Strip strip = this_strip(width, height);
  if (is_outside(strip)) return;
  // Sums of whole numbers are exact where means are not, so a flat area does not turn into noise.
  FOR_EACH_FILTERED_ROW(src, strip, ones, {
    const Floats values = (load_floats(src, strip, 0, row) + offset) * (TAPS * TAPS);
    store(dst, strip, row, MASK_ABOVE(values, filtered, invert));
  })
}
