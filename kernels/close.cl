// @title Close
// @group Morphology
// @about Fills dark specks and gaps that the square does not fit into: dilates, then erodes.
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
// @pass dilate dilate
// @pass erode erode
// @arg src = dilate.dst
#include "library/morphology.h"
