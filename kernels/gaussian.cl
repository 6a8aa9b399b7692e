// @title Gaussian blur
// @group Filters
// @about Smooths with a Gaussian bell, whose width is sigma pixels.
//
// @let sigma = 2 [0.3..25]
#include "library/sigma.h"

#define STAGE blur
#define FROM input
#include "library/gaussian-passes.h"
