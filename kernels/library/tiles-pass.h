// The lines of a pass that has a work-item for each SPAN of places in the layers of tiled-convolution.h.
//
// @shared
// @arg tiling = tiling.tiling
// @arg dst = output(count(spread.dst) * tiling.tiling[0].layers)
// @global (tiling.tiling[0].x + SPAN - 1) / SPAN, tiling.tiling[0].y * tiling.tiling[0].z * tiling.tiling[0].layers
