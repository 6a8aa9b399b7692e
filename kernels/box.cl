// @title Box blur
// @group Filters
// @about Replaces each pixel by the mean of the square around it.
//
// @let radius = 2 [1..100]
#define MOST_RADIUS 512
#include "library/radius.h"

#define STAGE mean
#define FROM input
#include "library/mean-passes.h"
