// The passes that give `number.numbers`: one voxel of each pit of LANDSCAPE that is deeper than `tolerance` and is no NaN in
// ALLOWED, numbered in reading order.
//
// @shared
#include "flood.h"
// @pass fill start_in_pits
// @arg heights = ${LANDSCAPE}
// @arg keys = output(width, height, depth, rg, fill=none)
// @arg seeds = array(1, 0)
// @arg is_seeded = count(seeds) > 1
// @require tolerance >= 0 "the tolerance must not be below 0"
//
// @pass drain flood
// @arg heights = ${LANDSCAPE}
// @arg rule = ${BY_SOURCE}
#define START fill.keys
#include "flood-pass.h"
// @pass pits count_pits
// @arg keys = drain.even
// @arg heights = ${ALLOWED}
// @arg counts = output(height * depth)
// @global height * depth
// @local up to 32
#define STAGE count
#define COUNTS pits.counts
#include "total-pass.h"
// @pass number number_pits
// @arg keys = drain.even
// @arg heights = ${ALLOWED}
// @arg before = count.before
// @arg numbers = output(width, height, depth, fill=none)
// @global height * depth
// @local up to 32
