// @title Fill holes
// @group Morphology
// @about Makes a mask in which every region of zeros that does not reach the border is filled.
// @sample mask
//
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
#define HOLES 1
#define DIAGONALS 0
#include "library/regions.h"

// @pass fill fill_holes
// @arg parents = join.parents
// @arg dst = output
kernel void fill_holes(global const int *parents, global uchar *dst, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  dst[y * width + x] = root_of(parents, y * width + x + 1) == OUTSIDE ? 0 : 255;
}
