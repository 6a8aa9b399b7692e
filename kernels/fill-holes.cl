// @title Fill holes
// @group Morphology
// @about Makes a mask in which every region of zeros that does not reach the border is filled.
// @sample mask
#include "library/mask-launch.h"
#define FROM input
#define ZEROS 1
#define DIAGONALS 0
#include "library/region-passes.h"

// @pass fill fill_holes
// @arg bits = runs.bits
// @arg links = join.links
// @arg dst = output(width, height, depth)
// @global GPU ? (width + 3) / 4 : (width + 15) / 16, rows
kernel void fill_holes(global const uint *restrict bits, global const uint *restrict links, global uchar *restrict dst,
                       int width, int rows) {
  const int x = get_global_id(0) * PAINTED, row = get_global_id(1), words = words_in(width) * rows;
  if (x >= width || row >= rows) return;
  Paint paint = 255;
  PAINT_REGIONS(paint, bits, row * words_in(width) + x / 32, x, root == OUTSIDE ? 0 : 255)
  STORE_PAINTED(dst + (size_t)row * width + x, paint, width - x)
}
