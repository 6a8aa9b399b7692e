// The pass `mask`, of the input's pixels above `choose.level`. It goes below histogram-passes.h, with OUT as uchar.
//
// @shared
// @pass mask mask_above
// @arg level = choose.level
// @arg invert = 0 [0, 1]
// @global (pixels + RUN - 1) / RUN
// @local up to 256
// @round local
#include "run.h"

kernel void mask_above(global const T *restrict src, global const float *level, global uchar *restrict dst, int pixels,
                       int invert) {
  const int first = get_global_id(0) * RUN;
  if (first >= pixels) return;
  const Floats values = to_floats(load_run(src, first, pixels));
  store_run(dst, first, pixels, MASK_ABOVE(values, *level, invert));
}
