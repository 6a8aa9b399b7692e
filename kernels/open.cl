// @title Open
// @group Morphology
// @about Removes bright specks and bridges that the square does not fit into: erodes, then dilates.
// @sample mask
//
// @let radius = 1 [1..50]
// @require radius >= 0 && radius <= 512 && radius == (int)radius "radius must be a whole number from 0 to 512"
//
// @param RADIUS = radius
// @arg src = input(packed)
// @arg dst = output(stored)
#include "library/strip-launch.h"
//
// @pass erode erode
// @pass dilate dilate
// @arg src = erode.dst
#include "library/morphology.h"
