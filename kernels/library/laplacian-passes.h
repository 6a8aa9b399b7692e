// The passes of laplacian-of-gaussian.cl along x and z, whose names start with STAGE. They filter the input or, where
// OF_GAPS is 1, the places of its NaNs.
//
// @shared
// @pass ${STAGE}rows filter_rows
#define AXIS x
#define PIXEL_SIDE pixel_width
#include "laplacian-axis.h"
// @when is_float || !${OF_GAPS}
// @arg src = input(grey)
// @arg of_gaps = ${OF_GAPS}
// @arg smooth = output(width, height, depth)
// @arg curved = output(width, height, depth)
// @halo reach, 0, 0
//
// @pass ${STAGE}slices filter_slices
#define AXIS z
#define PIXEL_SIDE pixel_depth
#include "laplacian-axis.h"
// @when (is_float || !${OF_GAPS}) && depth > 1 && sigma_z
// @arg flat_smooth = ${STAGE}rows.smooth
// @arg flat_curved = ${STAGE}rows.curved
// @arg of_gaps = ${OF_GAPS}
// @arg smooth = output(width, height, depth)
// @arg curved = output(width, height, depth)
// @halo 0, 0, reach
