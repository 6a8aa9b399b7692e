// The settings that follow from `sigma`: a Gaussian's width in pixels along each axis. Their names start with PREFIX.
//
// @shared
// @let physical = 0 [0, 1]
// @let ${PREFIX}sigma_x = physical && pixel_width ? ${PREFIX}sigma / pixel_width : ${PREFIX}sigma
// @let ${PREFIX}sigma_y = physical && pixel_height ? ${PREFIX}sigma / pixel_height : ${PREFIX}sigma
// @let ${PREFIX}sigma_z = depth == 1 ? 0 : physical && pixel_depth ? ${PREFIX}sigma / pixel_depth : ${PREFIX}sigma
#include "calibrated.h"
// @require ${PREFIX}sigma > 0 "sigma must be above 0"
// @require min(min(${PREFIX}sigma_x, ${PREFIX}sigma_y), ${PREFIX}sigma_z) >= 0 "no sigma may be below 0"
