// The settings that follow from `sigma`: a Gaussian's width in pixels along each axis, and where it is cut off. Their
// names start with PREFIX. The cut is at 3 sigma for 8 bits, and at 4 sigma for types that would show the difference.
//
// @shared
// @let physical = 0 [0, 1]
// @let truncate = sample_bytes == 1 ? 3.0 : 4.0
// @let ${PREFIX}sigma_x = physical && pixel_width ? ${PREFIX}sigma / pixel_width : ${PREFIX}sigma
// @let ${PREFIX}sigma_y = physical && pixel_height ? ${PREFIX}sigma / pixel_height : ${PREFIX}sigma
// @let ${PREFIX}sigma_z = depth == 1 ? 0 : physical && pixel_depth ? ${PREFIX}sigma / pixel_depth : ${PREFIX}sigma
// @let ${PREFIX}radius = (int)ceil(truncate * ${PREFIX}sigma)
// @let ${PREFIX}radius_x = ${PREFIX}sigma_x == ${PREFIX}sigma ? ${PREFIX}radius : (int)ceil(truncate * ${PREFIX}sigma_x)
// @let ${PREFIX}radius_y = ${PREFIX}sigma_y == ${PREFIX}sigma ? ${PREFIX}radius : (int)ceil(truncate * ${PREFIX}sigma_y)
// @let ${PREFIX}radius_z = ${PREFIX}sigma_z == ${PREFIX}sigma ? ${PREFIX}radius : (int)ceil(truncate * ${PREFIX}sigma_z)
#include "calibrated.h"
// @require ${PREFIX}sigma > 0 "sigma must be above 0"
// @require min(min(${PREFIX}sigma_x, ${PREFIX}sigma_y), ${PREFIX}sigma_z) >= 0 "no sigma may be below 0"
// @require min(min(${PREFIX}radius_x, ${PREFIX}radius_y), ${PREFIX}radius_z) >= 0 && max(max(${PREFIX}radius_x, ${PREFIX}radius_y), ${PREFIX}radius_z) <= 512 "the radius, which follows sigma, must be from 0 to 512"
#include "filter-launch.h"
