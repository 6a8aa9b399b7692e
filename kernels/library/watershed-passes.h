// The passes that give `basins.labels`: each voxel of HEIGHTS gets the label in SEEDS whose water reaches it first.
// With CORNERS as 1, water crosses corners too.
//
// @shared
#include "flood.h"
// @pass springs start_at_seeds
// @arg heights = ${HEIGHTS}
// @arg seeds = ${SEEDS}
// @arg keys = output(width, height, depth, rg, fill=none)
// @arg rule = ${BY_STEPS}
// @require width(seeds) == width && height(seeds) == height && depth(seeds) == depth "the seeds must have the input's size"
//
// @pass flood flood
// @arg heights = ${HEIGHTS}
// @arg rule = ${BY_STEPS}
#define START springs.keys
#include "flood-pass.h"
// @pass link link_upstream
// @arg keys = flood.even
// @arg seeds = ${SEEDS}
// @arg links = output(width, height, depth, fill=none)
// @arg diagonals = ${CORNERS}
//
// @pass shorten shorten_links
// @arg before = previous(after, link.links)
// @arg after = output(width, height, depth, fill=none)
// @arg changed = output(1)
// @repeat 32 while changed
//
// @pass basins label_by_links
// @arg links = shorten.after
// @arg seeds = ${SEEDS}
// @arg labels = output(width, height, depth, fill=none)
