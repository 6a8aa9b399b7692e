// @title Dilate
// @group Morphology
// @about Grows what is bright: each pixel becomes the greatest value in the square around it.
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
#include "library/morphology.h"
