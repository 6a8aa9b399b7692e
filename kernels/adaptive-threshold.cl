// @title Adaptive threshold
// @group Thresholds
// @about Makes a mask of what is brighter than its surroundings, whatever the lighting.
//
// A pixel is set where its grey value is above the mean of the square around it, less the offset.
//
// @let radius = 12 [1..100]
#define LAYOUT grey
#define MOST_RADIUS 512
#include "library/radius.h"
// @arg offset = white * 5.0 / 255 [-white / 4..white / 4]
// @arg invert = 0 [0, 1]

#define STAGE mean
#define FROM input
#ifdef COMPARES
#define OUT uchar
#else
#define OUT float
#endif
#include "library/mean-passes.h"

// @pass mask adaptive_threshold
// @param COMPARES = 1
// @arg means = mean.dst
#include "library/samples-pass.h"
kernel void adaptive_threshold(global const T *restrict src, global const float *restrict means,
                               global OUT *restrict dst, int samples, float offset, int invert) {
  const int first = get_global_id(0) * RUN;
  if (first >= samples) return;
  const Floats values = to_floats(load_run(src, first, samples)) + offset;
  store_run(dst, first, samples, MASK_ABOVE(values, load_float_run(means, first, samples), invert));
}
