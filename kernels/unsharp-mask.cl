// @title Unsharp mask
// @group Filters
// @about Sharpens by adding back what a Gaussian blur takes away.
//
// @let sigma = 2 [0.3..25]
// @arg amount = 1 [0.0..5.0]
#include "library/sigma.h"

#define STAGE blur
#define FROM input
#ifndef SHARPENS
#define OUT float
#endif
#include "library/gaussian-passes.h"

// @pass sharpen unsharp_mask
// @param SHARPENS = 1
// @arg blurred = blur.dst
// @arg dst = output(stored)
#include "library/samples-pass.h"
kernel void unsharp_mask(global const T *restrict src, global const float *restrict blurred, global OUT *restrict dst,
                         int samples, float amount) {
  const int first = get_global_id(0) * RUN;
  if (first >= samples) return;
  const Floats sharp = to_floats(load_run(src, first, samples));
  store_run(dst, first, samples, saturated(sharp + amount * (sharp - load_float_run(blurred, first, samples))));
}
