// @title Hysteresis threshold
// @group Thresholds
// @about Makes a mask of each region above the low level that somewhere passes the high one.
//
// By default the levels lie a quarter and half of the way from the picture's least value to its greatest.
//
// @arg low = 0.75 * range.ends[0] + 0.25 * range.ends[1] [0..white]
// @arg high = 0.5 * range.ends[0] + 0.5 * range.ends[1] [0..white]
// @let connectivity = 4 [4, 8]
#include "library/mask-launch.h"
// @require channels <= 4 "the picture must be grey or colour"
// @require connectivity == 4 || connectivity == 8 "connectivity must be 4 or 8, which in a volume mean 6 and 26"
// @param CHANNELS = 1
#include "library/regions.h"
#include "library/range-passes.h"

INLINE uint bits_above(global const T *first, int pixels, float level) {
  uint word = 0;
  for (int i = 0; i < pixels; i++) word |= first[i] > level ? 1u << i : 0;
  return word;
}

// @pass runs pack_levels
// @arg src = input(grey)
// @arg bits = output((width + 31) / 32 * rows)
// @arg strong = output((width + 31) / 32 * rows)
// @global (width + 31) / 32, rows
kernel void pack_levels(global const T *restrict src, global uint *restrict bits, global uint *restrict strong,
                        int width, int rows, float low, float high) {
  const int column = get_global_id(0), row = get_global_id(1), pixels = min(32, width - 32 * column);
  if (pixels <= 0 || row >= rows) return;
  global const T *first = src + (size_t)row * width + 32 * column;
  // With a constant count the loop becomes vector code.
  const uint weak = pixels == 32 ? bits_above(first, 32, low) : bits_above(first, pixels, low);
  const uint sure = !weak && low <= high ? 0 : pixels == 32 ? bits_above(first, 32, high) : bits_above(first, pixels, high);
  bits[row * words_in(width) + column] = weak | sure;
  strong[row * words_in(width) + column] = sure;
}

// @pass join join_runs
// @arg bits = runs.bits
// @arg links = output((count(bits) + 1) * min(16, (width + 1) / 2))
// @arg depth = depth
// @arg diagonals = connectivity == 8
// @arg bordered = 0
// @global (width + 31) / 32, height * depth

// The regions to keep become one, whose root is the node OUTSIDE.
//
// @pass keep keep_strong
// @arg bits = runs.bits
// @arg strong = runs.strong
// @arg links = copy(join.links)
// @arg words = count(bits)
// @global words
// @local up to 64
kernel void keep_strong(global const uint *bits, global const uint *strong, global uint *links, int words) {
  const int at = get_global_id(0);
  if (at >= words) return;
  for (uint rest = first_bits(strong[at]); rest; rest &= rest - 1)
    join(links, words, node_of(bits, at, LOWEST_BIT(rest)), OUTSIDE);
}

// @pass mask paint_kept
// @arg bits = runs.bits
// @arg links = keep.links
// @arg dst = output(width, height, depth)
// @global GPU ? (width + 3) / 4 : (width + 15) / 16, rows
kernel void paint_kept(global const uint *restrict bits, global const uint *restrict links, global uchar *restrict dst,
                       int width, int rows) {
  const int x = get_global_id(0) * PAINTED, row = get_global_id(1), words = words_in(width) * rows;
  if (x >= width || row >= rows) return;
  Paint paint = 0;
  PAINT_REGIONS(paint, bits, row * words_in(width) + x / 32, x, root == OUTSIDE ? 255 : 0)
  STORE_PAINTED(dst + (size_t)row * width + x, paint, width - x)
}
