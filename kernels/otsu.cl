// @title Otsu threshold
// @group Point and colour
// @about Makes a mask at the level that best splits the histogram into dark and bright, and tells that level.
//
// @param BINS = sample_bytes == 2 ? 65536 : 256
#define OUT uchar
#include "library/histogram-passes.h"

// @pass choose choose_level
// @arg range = range.range
// @arg counts = count.counts
// @arg level = output(1)
// @global local_width
// @local up to SCAN_GROUP
// @require local_width <= SCAN_GROUP
#include "library/otsu-level.h"

// @pass mask mask_above
// @arg level = choose.level
// @arg invert = 0 [0, 1]
// @global (pixels + RUN - 1) / RUN
// @local up to 256
// @round local
kernel void mask_above(global const T *restrict src, global const float *level, global uchar *restrict dst, int pixels,
                       int invert) {
  const int first = get_global_id(0) * RUN;
  if (first >= pixels) return;
  const Floats values = to_floats(load_run(src, first, pixels));
  store_run(dst, first, pixels, MASK_ABOVE(values, *level, invert));
}
