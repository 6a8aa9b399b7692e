// @title Otsu threshold
// @group Thresholds
// @about Makes a mask at the level that best splits the histogram into dark and bright, and tells that level.
//
// @param BINS = sample_bytes > 1 && !is_float ? 65536 : 256
#define WHOLE_BINS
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

#include "library/level-mask-pass.h"
