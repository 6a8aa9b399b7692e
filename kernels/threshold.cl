// @title Threshold
// @group Thresholds
// @about Makes a mask: 255 where the grey value is above the level, and 0 elsewhere.
//
// @arg level = white / 2 [0..white]
// @arg invert = 0 [0, 1]
//
// Rows do not matter here, so the picture is taken as one long row, whose runs are all aligned.
//
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @param GPU = is_gpu
// @param RUN = GPU ? max(4, 16 / sample_bytes) : 16 [4, 8, 16]
// @arg pixels = width * height
// @global (width * height + RUN - 1) / RUN
// @local up to 256
// @round local
// @halo 0
#define OUT uchar
#include "library/run.h"

kernel void threshold(global const T *restrict src, global uchar *restrict dst, int pixels, float level, int invert) {
  const int first = get_global_id(0) * RUN;
  if (first >= pixels) return;
  const Floats values = to_floats(load_run(src, first, pixels));
  store_run(dst, first, pixels, MASK_ABOVE(values, level, invert));
}
