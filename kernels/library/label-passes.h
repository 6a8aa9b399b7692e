// The passes that give `label.labels` and `count.total` of the picture FROM. They go below mask-launch.h.
// Where PROVIDED is defined, as in `&& depth > 1`, they run only under that condition. So does total-pass.h.
//
// @shared
#include "connectivity.h"
#define ZEROS 0
#include "region-passes.h"
#undef ZEROS
//
// @pass rank rank_roots
// @when true ${PROVIDED}
// @arg bits = runs.bits
// @arg links = join.links
// @arg words = count(bits)
// @arg ranks = output(words)
// @arg counts = output((words + 31) / 32)
// @global count(counts)
// @local up to 64
//
#define STAGE count
#define COUNTS rank.counts
#include "total-pass.h"
//
// @pass label label_pixels
// @when true ${PROVIDED}
// @arg bits = runs.bits
// @arg links = join.links
// @arg ranks = rank.ranks
// @arg before = count.before
// @arg labels = output(width, height, depth)
// @global GPU ? (width + 3) / 4 : (width + 15) / 16, rows
#include "labels.h"
