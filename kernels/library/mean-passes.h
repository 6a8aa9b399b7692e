// The passes that take means of the picture FROM over a box, by the settings of radius.h, and give the output `dst` of
// the pass STAGE.
//
// @shared
#define IS_SMALL !is_float && sample_bytes <= 2 && radius_x == radius_y && (depth == 1 || !radius_z) && radius_x <= (GPU ? 7 : 2)
// @pass ${STAGE}_small mean_small
#include "small-pass.h"
// @arg ones = array(2 * RADIUS + 1, 1)
// @arg per_sample = 1.0 / (2 * RADIUS + 1) / (2 * RADIUS + 1)

#define KIND LINE_MEAN
#define RESULTS GPU ? 31 : 128
#define MID_BYTES NARROW_SUMS ? 4 : 8
#define LINES_ABREAST NARROW_SUMS ? 2 : 1
#define IS_NARROW !is_float && sample_bytes <= (depth > 1 ? 1 : 2) && max(max(radius_x, radius_y), radius_z) <= 127
#define IS_WANTED 1
#include "line-passes.h"
#include "separable.h"

// Floats hold the sums of this few 16-bit samples exactly.
kernel void mean_small(global const T *restrict src, global OUT *restrict dst, int width, int height,
                       constant float *ones, Real per_sample) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  FOR_EACH_FILTERED_ROW(src, strip, ones, store(dst, strip, row, MEAN_OF(filtered, per_sample, VECTOR, OUT_LANE)))
}
