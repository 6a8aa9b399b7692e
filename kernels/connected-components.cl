// @title Connected components
// @group Measurement
// @about Labels the connected regions of non-zero pixels 1, 2, 3 and so on, in reading order.
// @sample mask
//
// @let connectivity = 8 [4, 8]
// @require connectivity == 4 || connectivity == 8 "connectivity must be 4 or 8"
//
// @param DIAGONALS = connectivity == 8
// @param SCAN_GROUP = local_memory < 8192 ? 32 : 256
// @param T = sample_type
// @param CHANNELS = channels
// @local up to 16, 4
// @round local
//
// @pass runs link_runs
// @arg src = input(packed)
// @arg parents = output(width * height + 1)
// @global (width + 63) / 64, height
//
// @pass join join_runs
// @arg runs = runs.parents
// @arg parents = copy(runs.parents)
//
// @pass rank rank_roots
// @arg parents = join.parents
// @arg ranks = output(width * height)
// @arg counts = output((width + 63) / 64 * height)
// @global (width + 63) / 64, height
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
// @arg parents = join.parents
// @arg ranks = rank.ranks
// @arg before = count.before
// @arg labels = output
#include "library/labels.h"
