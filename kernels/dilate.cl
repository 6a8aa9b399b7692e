// @title Dilate
// @group Morphology
// @about Grows what is bright: each pixel becomes the greatest value in the square or disc around it.
// @sample mask
//
// @let radius = 1 [1..100]
#define MOST_RADIUS 512
#include "library/radius.h"
#include "library/footprint.h"

#define STAGE dilate
#define FROM input
#define GREATEST 1
#include "library/extreme-passes.h"
