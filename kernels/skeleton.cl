// @title Skeleton
// @group Morphology
// @about Thins each object of a mask to lines that are one pixel wide.
// @sample mask
//
// Beyond the border lies background. The method is that of a plane: a volume has only one.
//
#include "library/mask-launch.h"
// @arg width = width
// @arg height = height
// @arg depth = depth
// @arg method = ZHANG_SUEN
// @global (width + 31) / 32, height * depth
#define FROM input
#define ZEROS 0
#include "library/bits-pass.h"

typedef enum { ZHANG_SUEN, GUO_HALL } Method;

// Opens a kernel that has a work-item for each word of the mask.
#define THIS_WORD                                                                                      \
  const int column = get_global_id(0), y = get_global_id(1) % height, z = get_global_id(1) / height; \
  if (column >= words_in(width) || z >= depth) return;                                                \
  const int at = (z * height + y) * words_in(width) + column

#define FOR_EACH_BIT(bit, word) for (uint rest = word, bit; rest && (bit = LOWEST_BIT(rest), true); rest &= rest - 1)

// A word with the pixel on either side of it, so that pixel `bit` and its two neighbours are `>> bit & 7`.
INLINE ulong widened(global const uint *bits, int column, int y, int z, int width, int height, int depth) {
  if (y < 0 || y >= height || z < 0 || z >= depth) return 0;
  global const uint *word = bits + (z * height + y) * words_in(width) + column;
  return (column ? word[-1] >> 31 : 0) | (ulong)word[0] << 1 | (column + 1 < words_in(width) ? (ulong)(word[1] & 1) << 33 : 0);
}

// The neighbours of a pixel in a plane, clockwise.
enum { NW = 1, N = 2, NE = 4, E = 8, SE = 16, S = 32, SW = 64, W = 128, SIDES = N | E | S | W };
#define TURNED(ring, steps) (((ring) * 0x101 >> (steps)) & 255)

// scikit-image decides these neighbourhoods the other way, which keeps diagonal lines and leaves no corners.
constant uchar16 EXCEPTIONS[2] = {
    (uchar16)(0x0a, 0x0b, 0x18, 0x28, 0x30, 0x38, 0x60, 0x81, 0x82, 0x86, 0xa0, 0xa1, 0xc0, 0xc2, 0xc6, 0xe0),
    (uchar16)(0x03, 0x06, 0x0a, 0x0c, 0x0e, 0x1a, 0x28, 0x30, 0x68, 0x6c, 0x81, 0x82, 0x83, 0xa0, 0xb0, 0xb0)};

INLINE bool goes_by_zhang_suen(uint ring, int second) {
  const bool is_on_outline = popcount(ring) >= 2 && popcount(ring) <= 6 && popcount(ring & ~TURNED(ring, 1)) == 1;
  const uint behind = second ? N | W : E | S;
  const bool must_wait = (ring & behind) == behind && (ring & SIDES & ~behind);
  return (is_on_outline && !must_wait) != any(EXCEPTIONS[second] == (uchar)ring);
}

INLINE bool goes_by_guo_hall(uint ring, int second) {
  const uint parts = popcount(~ring & (TURNED(ring, 1) | TURNED(ring, 2)) & SIDES);
  const uint pairs = min(popcount((ring | TURNED(ring, 1)) & SIDES), popcount((ring | TURNED(ring, 7)) & SIDES));
  const uint seen = second ? TURNED(ring, 4) : ring;
  return parts == 1 && pairs >= 2 && pairs <= 3 && !(seen & E && (seen & (N | NE) || !(seen & SE)));
}

// @loop while changed
// @pass one_side thin_plane
// @when depth == 1
// @arg src = previous(other_side.dst, runs.bits)
// @arg dst = output(count(runs.bits))
// @arg changed = output(1)
// @arg second = 0
// @pass other_side thin_plane
// @when depth == 1
// @arg src = one_side.dst
// @arg dst = output(count(runs.bits))
// @arg changed = output(1)
// @arg second = 1
// @endloop
kernel void thin_plane(global const uint *src, global uint *dst, global int *changed, int width, int height, int depth,
                       Method method, int second) {
  THIS_WORD;
  uint word = src[at];
  if (word) {
    const ulong above = widened(src, column, y - 1, z, width, height, depth);
    const ulong own = widened(src, column, y, z, width, height, depth);
    const ulong below = widened(src, column, y + 1, z, width, height, depth);
    FOR_EACH_BIT(bit, word & ~(uint)(above >> 1 & below >> 1 & own & own >> 2)) {
      const uint upper = above >> bit, middle = own >> bit, lower = below >> bit;
      const uint ring = (upper & 7) | (middle & 4) << 1 | (lower & 4) << 2 | (lower & 2) << 4 | (lower & 1) << 6 | (middle & 1) << 7;
      if (method == GUO_HALL ? goes_by_guo_hall(ring, second) : goes_by_zhang_suen(ring, second)) word &= ~(1u << bit);
    }
    if (word != src[at]) atomic_or(changed, 1);
  }
  dst[at] = word;
}

// A cube of 3×3×3 voxels is 27 bits in reading order. These are its middle, those that touch that with a face, those that
// do with a face or an edge, and its first layer along each axis.
enum { MIDDLE = 1 << 13, FACES = 0x415410, FACES_AND_EDGES = 0x2ebdeba, FIRST_X = 0x1249249, FIRST_Y = 0x1c0e07, FIRST_Z = 0x1ff };

// The voxels that lie `step` bits before and after these.
#define BESIDE(voxels, first, step) (((voxels) & ~(first)) >> (step) | ((voxels) & ~((first) << 2 * (step))) << (step))

// What can be reached from the first of `seeds` without leaving `within`.
INLINE uint reached(uint seeds, uint within, bool diagonals) {
  for (uint part = seeds & -seeds, last = 0;; last = part) {
    uint more = part | BESIDE(part, FIRST_X, 1);
    more |= BESIDE(diagonals ? more : part, FIRST_Y, 3);
    more |= BESIDE(diagonals ? more : part, FIRST_Z, 9);
    part = more & within;
    if (part == last) return part;
  }
}

// Taking the middle away changes no topology where one part of the object and one of the background touch it, as
// Bertrand and Malandain have shown. The end of a line stays.
INLINE bool can_go(const ulong *rows, int bit) {
  uint object = 0;
  UNROLL for (int row = 0; row < 9; row++) object |= (uint)(rows[row] >> bit & 7) << 3 * row;
  object &= ~MIDDLE;
  const uint open = ~object & FACES;
  if (popcount(object) < 2 || !open || reached(object, object, true) != object) return false;
  return !(open & ~reached(open, ~object & FACES_AND_EDGES, false));
}

#define LOAD_ROWS(bits) \
  ulong rows[9];        \
  for (int row = 0; row < 9; row++) rows[row] = widened(bits, column, y + row % 3 - 1, z + row / 3 - 1, width, height, depth)

// As in the method of Lee, Kashyap and Chu, a round marks the voxels that can go from one of the six sides, and takes
// them one by one while that still holds. `left` counts down the rounds in which nothing is marked.
//
// @loop while left
// @pass mark mark_side
// @when depth > 1
// @arg src = previous(peel.dst, runs.bits)
// @arg last_side = previous(mark.side, output(1, fill=5))
// @arg last_left = previous(mark.left, output(1, fill=6))
// @arg marks = output(count(runs.bits))
// @arg side = output(1)
// @arg left = output(1)
kernel void mark_side(global const uint *src, global const int *last_side, global const int *last_left,
                      global uint *marks, global int *side, global int *left, int width, int height, int depth) {
  THIS_WORD;
  const int now = (*last_side + 1) % 6;
  if (!at) *side = now, atomic_max(left, *last_left - 1);
  uint marked = 0;
  if (src[at]) {
    LOAD_ROWS(src);
    const ulong outwards = now < 2 ? rows[3 + 2 * now] >> 1 : now < 4 ? rows[4] >> (6 - 2 * now) : rows[now == 4 ? 7 : 1] >> 1;
    FOR_EACH_BIT(bit, src[at] & ~(uint)outwards) marked |= (uint)can_go(rows, bit) << bit;
    if (marked) atomic_max(left, 6);
  }
  marks[at] = marked;
}

// No two rows of one `quarter` touch, so a work-item for each gives what one for all of them would.
//
// @pass peel_0 peel_rows
// @arg src = previous(peel.dst, runs.bits)
// @arg quarter = 0
#include "library/peel-pass.h"
// @pass peel_1 peel_rows
// @arg src = peel_0.dst
// @arg quarter = 1
#include "library/peel-pass.h"
// @pass peel_2 peel_rows
// @arg src = peel_1.dst
// @arg quarter = 2
#include "library/peel-pass.h"
// @pass peel peel_rows
// @arg src = peel_2.dst
// @arg quarter = 3
#include "library/peel-pass.h"
// @endloop
kernel void peel_rows(global const uint *src, global const uint *marks, global uint *dst, int width, int height, int depth,
                      int quarter) {
  const int y = get_global_id(0) % height, z = get_global_id(0) / height;
  if (z >= depth) return;
  uint before = 0;
  for (int column = 0, at = (z * height + y) * words_in(width); column < words_in(width); column++, at++) {
    uint word = src[at];
    if (z % 2 * 2 + y % 2 == quarter && marks[at]) {
      LOAD_ROWS(src);
      rows[4] = (rows[4] & ~1UL) | before >> 31;
      FOR_EACH_BIT(bit, marks[at]) if (can_go(rows, bit)) rows[4] &= ~(2UL << bit);
      word = rows[4] >> 1;
    }
    dst[at] = before = word;
  }
}

// @pass paint unpack_bits
// @arg bits = peel.dst
// @arg dst = output(width, height, depth)
// @global (width + 7) / 8, rows
kernel void unpack_bits(global const uint *bits, global uchar *dst, int width, int rows) {
  const int x = 8 * get_global_id(0), row = get_global_id(1);
  if (x >= width || row >= rows) return;
  const uchar eight = bits[row * words_in(width) + x / 32] >> x % 32;
  global uchar *first = dst + (size_t)row * width + x;
  if (x + 8 <= width) vstore8(as_uchar8((eight & (uchar8)(1, 2, 4, 8, 16, 32, 64, 128)) != (uchar)0), 0, first);
  else for (int i = 0; i < width - x; i++) first[i] = eight >> i & 1 ? 255 : 0;
}
