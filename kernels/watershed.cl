// @title Watershed
// @group Segmentation
// @about Floods the picture from labelled seeds, so that their regions meet on its bright ridges.
//
// Set seeds to a label picture, such as file("seeds.tif") or an earlier step. By default each pit that is deeper than
// `tolerance`, a tenth of the picture's range of values, is a seed. NaN is never flooded.
//
// @let connectivity = 4 [4, 8]
// @arg tolerance = range.ends[1] / 10 - range.ends[0] / 10 [0..white]
#include "library/voxel.h"
// @require connectivity == 4 || connectivity == 8 "connectivity must be 4 or 8, which in a volume mean 6 and 26"

#define RANGE_SAMPLE float
#include "library/range-passes.h"

#define CORNERS connectivity == 8
#define LANDSCAPE input(grey)
#define ALLOWED input(grey)
#include "library/pit-passes.h"
#define HEIGHTS input(grey)
#define SEEDS number.numbers
#include "library/watershed-passes.h"
