// What the columns of measure-passes.h follow, for the top of a source.
//
// @shared
// @arg depth = depth
// @let hulls = 0 [0, 1]
// @param VOLUME = depth > 1
// @param HULLS = VOLUME && hulls
// @param CALIBRATED = pixel_width > 0 && (!VOLUME || pixel_depth > 0)
// @param UNIT = pixel_unit
// @param LANES = 1
#include "mask-launch.h"
