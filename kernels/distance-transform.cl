// @title Distance transform
// @group Morphology
// @about Gives each pixel its exact Euclidean distance to the nearest zero pixel.
// @sample mask
//
// Distances count a pixel's width, or with physical the unit of the picture's spacing. Without any zero, all are infinite.
#include "library/mask-launch.h"
#define FROM input
#include "library/distance-passes.h"
