// The passes that blur the picture FROM by the settings of sigma.h, and give the output `dst` of the pass STAGE.
//
// @shared
#ifdef PREFIX
#define IS_SMALL 0
#else
#define IS_SMALL sigma_x == sigma_y && radius_x == radius_y && (depth == 1 || !radius_z) && radius_x <= (GPU ? 12 : 4)
#endif
// @pass ${STAGE}_small blur_small
#include "small-pass.h"
// @arg weights = gaussian(max(${PREFIX}sigma_x, 1e-9), RADIUS)

#define KIND LINE_WEIGHTED
#define RESULTS GPU ? 15 : 6
#define MID_BYTES 4
#define IS_NARROW 0
#define IS_WANTED 1
#define IS_WEIGHTED 1
#include "line-passes.h"

#ifndef HAS_BLUR_SMALL
#define HAS_BLUR_SMALL
#include "separable.h"

kernel void blur_small(global const T *restrict src, global OUT *restrict dst, int width, int height,
                       constant float *weights) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  FOR_EACH_FILTERED_ROW(src, strip, weights, store(dst, strip, row, rounded(filtered)))
}
#endif
