// The settings that follow from `radius`: the pixels that a filter reaches along each axis.
//
// @shared
// @let physical = 0 [0, 1]
// @let radius_x = !physical ? radius : pixel_width ? round(radius / pixel_width) : 0
// @let radius_y = !physical ? radius : pixel_height ? round(radius / pixel_height) : 0
// @let radius_z = depth == 1 ? 0 : !physical ? radius : pixel_depth ? round(radius / pixel_depth) : 0
#include "calibrated.h"
// @require radius_x >= 0 && radius_x <= ${MOST_RADIUS} && radius_x == (int)radius_x "a radius must be a whole number of pixels from 0 to ${MOST_RADIUS}"
// @require radius_y >= 0 && radius_y <= ${MOST_RADIUS} && radius_y == (int)radius_y "a radius must be a whole number of pixels from 0 to ${MOST_RADIUS}"
// @require radius_z >= 0 && radius_z <= ${MOST_RADIUS} && radius_z == (int)radius_z "a radius must be a whole number of pixels from 0 to ${MOST_RADIUS}"
#include "filter-launch.h"
