// @title Voronoi-Otsu labelling
// @group Segmentation
// @about Labels bright, round objects such as nuclei, also where they touch.
//
// Each maximum of the picture blurred by spot_sigma is an object. It takes the pixels nearest to it among those above
// Otsu's level of the picture blurred by outline_sigma.
//
// @let spot_sigma = 6 [0.5..30]
// @let outline_sigma = 2 [0.5..10]
#undef T
#define T float
#define LAYOUT grey
#define PREFIX spot_
#include "library/sigma.h"
#undef PREFIX
#define PREFIX outline_
#include "library/sigma.h"
#include "library/voxel.h"
// @let truncate = 4.0
// @arg tolerance = 0
// @param BINS = 256
// @param RUN = 4
// @param LOCAL_BINS = min(4096, local_memory / 4 - 1)

#define FROM input
#define STAGE outline
#include "library/gaussian-passes.h"
#undef PREFIX
#undef STAGE
#define PREFIX spot_
#define STAGE spots
#include "library/gaussian-passes.h"
#undef STAGE

// @pass range find_range
// @arg src = outline.dst
// @arg range = output(2)
// @arg pixels = count(src)
// @global GPU ? 65536 : 1
// @local up to GPU ? 256 : 1
//
// @pass histogram count_values
// @arg src = outline.dst
// @arg range = range.range
// @arg counts = output(BINS)
// @arg pixels = count(src)
// @global local_width * 64
// @local up to GPU ? 256 : 1
//
// @pass choose choose_level
// @arg range = range.range
// @arg counts = histogram.counts
// @arg level = output(1)
// @global local_width
// @local up to SCAN_GROUP
// @require local_width <= SCAN_GROUP
#include "library/otsu-level.h"

// @pass land lay_out
// @arg spots = spots.dst
// @arg outline = outline.dst
// @arg level = choose.level
// @arg heights = output(width, height, depth, fill=none)
// @arg inside = output(width, height, depth, fill=none)
kernel void lay_out(global const float *spots, global const float *outline, global const float *level,
                    global float *heights, global float *inside, int width, int height, int depth) {
  THIS_VOXEL;
  heights[i] = -spots[i];
  inside[i] = outline[i] > *level ? 0 : NAN;
}

#define CORNERS 1
#define LANDSCAPE land.heights
#define ALLOWED land.inside
#include "library/pit-passes.h"

// @pass springs start_at_seeds
// @arg heights = land.inside
// @arg seeds = number.numbers
// @arg keys = output(width, height, depth, rg, fill=none)
// @arg rule = ${BY_DISTANCE}
// @require width(seeds) == width && height(seeds) == height && depth(seeds) == depth "the seeds must have the input's size"
//
// @pass spread flood
// @arg heights = land.inside
// @arg rule = ${BY_DISTANCE}
#define START springs.keys
#include "library/flood-pass.h"

// @pass label label_by_source
// @arg keys = spread.even
// @arg seeds = number.numbers
// @arg labels = output(width, height, depth, fill=none)
kernel void label_by_source(global const uint2 *keys, global const int *seeds, global int *labels, int width,
                            int height, int depth) {
  THIS_VOXEL;
  labels[i] = keys[i].x == ~0u ? 0 : seeds[keys[i].y - 1];
}
