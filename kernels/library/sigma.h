// The settings of sigma-axes.h, and where the Gaussian is cut off along each axis. Their names start with PREFIX.
// The cut is at 3 sigma for 8 bits, and at 4 sigma for types that would show the difference.
//
// @shared
#include "sigma-axes.h"
// @let truncate = sample_bytes == 1 ? 3.0 : 4.0
// @let ${PREFIX}radius = (int)ceil(truncate * ${PREFIX}sigma)
// @let ${PREFIX}radius_x = ${PREFIX}sigma_x == ${PREFIX}sigma ? ${PREFIX}radius : (int)ceil(truncate * ${PREFIX}sigma_x)
// @let ${PREFIX}radius_y = ${PREFIX}sigma_y == ${PREFIX}sigma ? ${PREFIX}radius : (int)ceil(truncate * ${PREFIX}sigma_y)
// @let ${PREFIX}radius_z = ${PREFIX}sigma_z == ${PREFIX}sigma ? ${PREFIX}radius : (int)ceil(truncate * ${PREFIX}sigma_z)
// @require min(min(${PREFIX}radius_x, ${PREFIX}radius_y), ${PREFIX}radius_z) >= 0 && max(max(${PREFIX}radius_x, ${PREFIX}radius_y), ${PREFIX}radius_z) <= 512 "the radius, which follows sigma, must be from 0 to 512"
#include "filter-launch.h"
