// @title Erode
// @group Morphology
// @about Shrinks what is bright: each pixel becomes the least value in the square or disc around it.
// @sample mask
//
// @let radius = 1 [1..100]
#define MOST_RADIUS 512
#include "library/radius.h"
#include "library/footprint.h"

#define STAGE erode
#define FROM input
#define GREATEST 0
#include "library/extreme-passes.h"
