// @title Close
// @group Morphology
// @about Fills dark specks and gaps that the shape does not fit into: dilates, then erodes.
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

#define STAGE erode
#define FROM dilate.dst
#define GREATEST 0
#include "library/extreme-passes.h"
