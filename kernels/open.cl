// @title Open
// @group Morphology
// @about Removes bright specks and bridges that the shape does not fit into: erodes, then dilates.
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

#define STAGE dilate
#define FROM erode.dst
#define GREATEST 1
#include "library/extreme-passes.h"
