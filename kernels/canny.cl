// @title Canny edges
// @group Filters
// @about Finds thin, connected edges: ridges of the gradient above the low level that somewhere pass the high one.
//
// The gradient is Sobel's |across| + |down| of the grey values. Blur a noisy picture first.
// Between the passes a pixel is one bit, and a row is a whole number of 32-bit words.
//
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @param GPU = is_gpu
// @param RUN = GPU ? 8 : 16 [8, 16]
// @param ROWS = GPU ? 8 : 16 [8, 16, 32]
// @param ALIGNED = GPU && width % RUN == 0
// @local up to 32, 4
// @round local
#define OUT uchar
#define RADIUS 2
#include "library/regions.h"
#include "library/sobel.h"

#if RUN == 8
typedef uchar RunBits;
#else
typedef ushort RunBits;
#endif

// Whether the middle of a 3×3 block of magnitudes is a peak along its gradient, to the nearest 45 degrees.
INLINE Ints is_ridge(const Floats *above, const Floats *level, const Floats *below, Gradient g) {
  const float tan_22_5 = 13573 / 32768.0f;
  const Floats x = fabs(g.x), y = fabs(g.y), middle = level[1];
  const Floats diagonal = select(max(above[0], below[2]), max(above[2], below[0]), (g.x < 0) ^ (g.y < 0));
  const Ints is_across = y < x * tan_22_5, is_down = y - 2 * x > x * tan_22_5;
  const Floats before = select(select(diagonal, above[1], is_down), level[0], is_across);
  const Floats after = select(select(diagonal, below[1], is_down), level[2], is_across);
  // Of two equal neighbours only the first counts, so an edge stays one pixel wide.
  return (middle > before) & (middle >= after);
}

// @pass ridges find_ridges
// @arg low = white * 40.0 / 255 [0..4 * white]
// @arg high = white * 100.0 / 255 [0..4 * white]
// @arg weak = output((width + 31) / 32 * height)
// @arg strong = output((width + 31) / 32 * height)
// @global roundup(width, 32) / RUN, (height + ROWS - 1) / ROWS
kernel void find_ridges(global const T *restrict src, global uint *restrict weak, global uint *restrict strong,
                        int width, int height, float low, float high) {
  Strip strip = this_strip(width, height);
  const int run = get_global_id(0), runs = words_in(width) * 32 / RUN;
  if (run >= runs || strip.y >= height) return;
  const Ints columns = columns_of(strip), bit = (Ints)1 << (columns - strip.x);
  // A run that only pads the last word has no column inside the picture, so it may read any that has.
  if (strip.x >= width) strip.x = 0;

  SobelRows rows[3] = {0};
  Floats above[3], level[3] = {0}, below[3] = {0};
  Gradient gradient, next = {0};
  UNROLL_ROWS for (int dy = -2; dy < ROWS + 2; dy++) {
    gradient = next;
    const bool is_row_inside = strip.y + dy > 0 && strip.y + dy <= height;
    UNROLL for (int i = 0; i < 3; i++) {
      const Gradient g = next_gradient(&rows[i], src, strip, i - 1, dy);
      const Ints is_inside = (columns + (i - 1) >= 0) & (columns + (i - 1) < (is_row_inside ? width : 0));
      above[i] = level[i], level[i] = below[i];
      const Floats magnitude = fabs(g.x) + fabs(g.y);
      below[i] = select((Floats)0, magnitude, is_inside & ~NAN_LANES(magnitude));
      if (i == 1) next = g;
    }
    const int y = strip.y + dy - 2;
    if (dy < 2 || y >= height) continue;
    const Ints is_weak = is_ridge(above, level, below, gradient) & (level[1] > min(low, high));
    int lanes[RUN], both = 0;
    TO_LANES(is_weak & (bit | ((level[1] > max(low, high)) & (bit << 16))), lanes);
    UNROLL for (int i = 0; i < RUN; i++) both |= lanes[i];
    ((global RunBits *)weak)[y * runs + run] = both & 0xffff;
    ((global RunBits *)strong)[y * runs + run] = both >> 16 & 0xffff;
  }
}

#define TILE_ROWS 32
#if GPU
#define UNROLL_TILE UNROLL
#else
#define UNROLL_TILE
#endif

INLINE uint word_at(global const uint *bits, int word, int y, int words, int height) {
  return word >= 0 && word < words && y >= 0 && y < height ? bits[y * words + word] : 0;
}

INLINE uint widened(uint bits) {
  return bits | bits << 1 | bits >> 1;
}

// The pixels of a word that are set, or lie beside one that is.
INLINE uint near_in_row(global const uint *bits, int word, int y, int words, int height) {
  return widened(word_at(bits, word, y, words, height)) | word_at(bits, word - 1, y, words, height) >> 31 |
         word_at(bits, word + 1, y, words, height) << 31;
}

// A row takes in what touches it in another, and passes that along itself: to the right all the way, since a carry does
// that, and three pixels to the left. Gives the pixels that are new.
INLINE uint spread_into(uint *row, uint other, uint allowed) {
  const uint old = *row;
  uint grown = (widened(other) | old) & allowed;
  grown |= ((allowed + grown) ^ allowed) & allowed;
  UNROLL for (int i = 0; i < 3; i++) grown |= grown >> 1 & allowed;
  *row = grown;
  return grown ^ old;
}

INLINE void flood(uint *tile, const uint *allowed) {
  for (uint fresh = 1; fresh;) {
    fresh = 0;
    UNROLL_TILE for (int row = 1; row < TILE_ROWS; row++) fresh |= spread_into(&tile[row], tile[row - 1], allowed[row]);
    UNROLL_TILE for (int row = TILE_ROWS - 1; row--;) fresh |= spread_into(&tile[row], tile[row + 1], allowed[row]);
  }
}

// A work-item follows the edges to their ends within its tile of 32×32 bits. Of the weak pixels that are left, only
// those that lead to the tile's border may still be part of an edge: they are `open`.
//
// @pass follow follow_edges
// @arg weak = ridges.weak
// @arg strong = ridges.strong
// @arg edges = output((width + 31) / 32 * height)
// @arg open = output((width + 31) / 32 * height)
// @global (width + 31) / 32, (height + 31) / 32
// @local up to 32, 2
kernel void follow_edges(global const uint *restrict weak, global const uint *restrict strong,
                         global uint *restrict edges, global uint *restrict open, int width, int height) {
  const int word = get_global_id(0), top = get_global_id(1) * TILE_ROWS, words = words_in(width);
  if (word >= words || top >= height) return;
  uint tile[TILE_ROWS], allowed[TILE_ROWS];
  UNROLL_TILE for (int row = 0; row < TILE_ROWS; row++) {
    allowed[row] = word_at(weak, word, top + row, words, height);
    tile[row] = word_at(strong, word, top + row, words, height);
  }
  flood(tile, allowed);
  UNROLL_TILE for (int row = 0; row < TILE_ROWS; row++) {
    if (top + row < height) edges[(top + row) * words + word] = tile[row];
    allowed[row] &= ~tile[row];
    tile[row] = allowed[row] & (row % (TILE_ROWS - 1) ? 0x80000001 : ~0u);
  }
  flood(tile, allowed);
  UNROLL_TILE for (int row = 0; row < TILE_ROWS; row++)
    if (top + row < height) open[(top + row) * words + word] = tile[row];
}

// The open pixels become regions, and those that touch an edge are joined to the node OUTSIDE.
//
// @pass join join_open
// @arg open = follow.open
// @arg edges = follow.edges
// @arg links = output((count(open) + 1) * min(16, (width + 1) / 2))
// @global (width + 31) / 32, height
kernel void join_open(global const uint *restrict open, global const uint *restrict edges, global uint *links, int width,
                      int height) {
  const int word = get_global_id(0), y = get_global_id(1), words = words_in(width);
  if (!word_at(open, word, y, words, height)) return;
  uint near = 0;
  UNROLL for (int dy = -1; dy <= 1; dy++) near |= near_in_row(edges, word, y + dy, words, height);
  join_word(open, links, width, height, 1, true, near);
  if (y % TILE_ROWS == 0) fold_word(open, links, words * height, y * words + word);
}

// @pass draw draw_edges
// @arg open = follow.open
// @arg edges = follow.edges
// @arg links = join.links
// @arg dst = output
// @global (width + 31) / 32, height
kernel void draw_edges(global const uint *restrict open, global const uint *restrict edges,
                       global const uint *restrict links, global uchar *restrict dst, int width, int height) {
  const int word = get_global_id(0), y = get_global_id(1), words = words_in(width), at = y * words + word;
  if (word >= words || y >= height) return;
  uint bits = edges[at], node = first_node(at);
  for (uint rest = open[at]; rest; node++) {
    const uint run = rest & ~(rest + (rest & -rest));
    if (root_of(links, words * height, node) == OUTSIDE) bits |= run;
    rest ^= run;
  }
  global uchar *first = dst + (size_t)y * width + 32 * word;
  UNROLL for (int x = 0; x < 32; x += 16) {
    // The first product moves each of four bits to a byte of its own.
    const uint4 bytes = (((uint4)(bits >> x) >> (uint4)(0, 4, 8, 12) & 15) * 0x204081 & 0x1010101) * 255;
    const int count = width - 32 * word - x;
    if (count < 16) for (int i = x; i < x + count; i++) first[i] = bits >> i & 1 ? 255 : 0;
    else if (width % 16) vstore16(as_uchar16(bytes), 0, first + x);
    else *(global uint4 *)(first + x) = bytes;
  }
}
