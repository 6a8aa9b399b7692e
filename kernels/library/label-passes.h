// The passes that give `label.labels` and `count.total` of the picture FROM. They go below mask-launch.h.
//
// @shared
// @let connectivity = 8 [4, 8]
#define ZEROS 0
#define DIAGONALS connectivity == 8 || connectivity == 26
#include "region-passes.h"
#undef ZEROS
// @require connectivity == 4 || connectivity == 8 || depth > 1 && (connectivity == 6 || connectivity == 26) "connectivity must be 4 or 8, which in a volume mean 6 and 26"
//
// @pass rank rank_roots
// @arg bits = runs.bits
// @arg links = join.links
// @arg words = count(bits)
// @arg ranks = output(words)
// @arg counts = output((words + 31) / 32)
// @global count(counts)
// @local up to 64
//
// @pass count add_up
// @arg counts = rank.counts
// @arg length = count(counts)
// @arg before = output(length)
// @arg total = output(1)
// @global local_width
// @local up to SCAN_GROUP
// @require local_width <= SCAN_GROUP
//
// @pass label label_pixels
// @arg bits = runs.bits
// @arg links = join.links
// @arg ranks = rank.ranks
// @arg before = count.before
// @arg labels = output(width, height, depth)
// @global GPU ? (width + 3) / 4 : (width + 15) / 16, rows
#include "labels.h"
