// Finds the connected regions of a mask of bits by union-find, in one pass however they wind: join_runs.
//
// A node is a run of set bits within a word. Nodes are numbered in reading order, with room for the 16 that a word can
// hold, and node 0 is all that lies outside the picture. A node's link says how far back its parent is. That of a
// region's first node, its root, is 0, so links start as a cleared buffer.
#pragma once
#include "bits.h"

#define OUTSIDE 0

// Few words have many runs, so the first runs of all words lie together, then the second ones, and so on.
#define LINK(node) links[(size_t)((node) % 16) * (words + 1) + (node) / 16]

INLINE uint first_bits(uint word) {
  return word & ~(word << 1);
}

INLINE uint first_node(int at) {
  return 16 * (uint)(at + 1);
}

// The node of a set bit. It may lie one place before or after the word.
INLINE uint node_of(global const uint *bits, int at, int bit) {
  at += bit >> 5;
  return first_node(at) + popcount(first_bits(bits[at]) << (31 - (bit & 31))) - 1;
}

// OpenCL 1.2 reads what others write by an atomic that changes nothing, and those queue up at a large region's root.
// CPUs and NVIDIA's GPUs keep volatile reads up to date.
INLINE uint parent_of(global uint *links, int words, uint node) {
#if !GPU || defined(cl_nv_pragma_unroll)
  return node - min(node, *(volatile global uint *)&LINK(node));
#else
  return node - atomic_or(&LINK(node), 0);
#endif
}

// While others change the trees. Each node on the way is moved up to its grandparent, which keeps them shallow.
INLINE uint find_root(global uint *links, int words, uint node) {
  uint parent = parent_of(links, words, node);
  while (parent != node) {
    const uint grandparent = parent_of(links, words, parent);
    if (grandparent != parent) atomic_max(&LINK(node), node - grandparent);
    node = parent, parent = grandparent;
  }
  return node;
}

RARE void join(global uint *links, int words, uint a, uint b) {
  for (;;) {
    a = find_root(links, words, a), b = find_root(links, words, b);
    const uint lower = min(a, b), higher = max(a, b);
    // This fails if another work-item has just given the higher root a parent.
    if (lower == higher || atomic_cmpxchg(&LINK(higher), 0, higher - lower) == 0) return;
  }
}

// A word's pixels, and each one's left and right neighbour.
typedef struct {
  uint own, left, right;
} Neighbours;

INLINE Neighbours neighbours_of(global const uint *bits, int at, bool is_first, bool is_last) {
  const uint own = bits[at], before = is_first ? 0 : bits[at - 1], after = is_last ? 0 : bits[at + 1];
  const Neighbours neighbours = {own, own << 1 | before >> 31, own >> 1 | after << 31};
  return neighbours;
}

// Joins the runs of this work-item's word to those before them, and those with any of the pixels `outer` to the outside.
// `diagonals` connects pixels that touch at an edge or a corner.
INLINE void join_word(global const uint *bits, global uint *links, int width, int height, int depth, int diagonals,
                      uint outer) {
  const int column = get_global_id(0), row = get_global_id(1), columns = words_in(width);
  const int at = row * columns + column, words = columns * height * depth;
  const int z = depth > 1 ? row / height : 0, y = row - z * height;
  const bool is_first = column == 0, is_last = column == columns - 1;
  const Neighbours here = neighbours_of(bits, at, is_first, is_last);
#define JOIN_EACH(pixels, other) \
  for (uint rest = pixels; rest; rest &= rest - 1) { \
    const int bit = LOWEST_BIT(rest); \
    join(links, words, node_of(bits, at, bit), other); \
  }
  JOIN_EACH(here.own & here.left & 1, node_of(bits, at, -1))

  // The earlier rows that it touches: above, behind, and above and below the one behind.
  for (int i = 0; i < (!z ? 1 : diagonals ? 4 : 2); i++) {
    const int dy = i == 1 ? 0 : i == 3 ? 1 : -1, other = at + (i ? dy - height : dy) * columns;
    if (y + dy < 0 || y + dy >= height) continue;
    const Neighbours there = neighbours_of(bits, other, is_first, is_last);
    // A set pixel right behind is connected to all of its own neighbours.
    const uint pixels = i < 2 ? here.own : here.own & ~bits[at - height * columns];
    // Where two runs lie side by side for some way, only the first pixel that they share joins them.
    JOIN_EACH(pixels & there.own & ~(here.left & there.left), node_of(bits, other, bit))
    if (!diagonals) continue;
    JOIN_EACH(pixels & ~there.own & there.left & ~here.left, node_of(bits, other, bit - 1))
    JOIN_EACH(pixels & ~there.own & there.right & ~here.right, node_of(bits, other, bit + 1))
  }

  JOIN_EACH(first_bits(here.own & outer), OUTSIDE)
}

// Rows that a GPU joins all at once leave a chain as long as the region is tall. This folds it.
INLINE void fold_word(global const uint *bits, global uint *links, int words, int at) {
  for (int run = 0; GPU && run < popcount(first_bits(bits[at])); run++) find_root(links, words, first_node(at) + run);
}

// `bordered` joins the pixels on the border to the outside.
kernel void join_runs(global const uint *bits, global uint *links, int width, int height, int depth, int diagonals,
                      int bordered) {
  const int column = get_global_id(0), row = get_global_id(1), columns = words_in(width);
  if (column >= columns || row >= height * depth || !bits[row * columns + column]) return;
  const int z = depth > 1 ? row / height : 0, y = row - z * height;
  const bool is_outer_row = y == 0 || y == height - 1 || (depth > 1 && (z == 0 || z == depth - 1));
  const uint ends = (uint)(column == 0) | (uint)(column == columns - 1) << (width - 1) % 32;
  join_word(bits, links, width, height, depth, diagonals, !bordered ? 0 : is_outer_row ? ~0u : ends);
  fold_word(bits, links, columns * height * depth, row * columns + column);
}

// Once the trees are finished.
INLINE uint root_of(global const uint *links, int words, uint node) {
  for (uint link; (link = LINK(node));) node -= link;
  return node;
}

// A work-item that paints regions takes this many pixels of a row.
#if GPU
#define PAINTED 4
#else
#define PAINTED 16
#endif
typedef JOIN(int, PAINTED) Paint;

// Gives `paint` the value that the expression has for each set pixel's `root`.
#define PAINT_REGIONS(paint, bits, word, x, value) { \
  const int at = word; \
  const int16 places = (int16)1 << (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15); \
  for (uint rest = bits[at] >> x % 32 & ((1 << PAINTED) - 1); rest;) { \
    const uint run = rest & ~(rest + (rest & -rest)); \
    const uint root = root_of(links, words, node_of(bits, at, x % 32 + LOWEST_BIT(rest))); \
    paint = select(paint, (Paint)(value), (JOIN(FIRST_, PAINTED)(places) & (int)run) != 0); \
    rest ^= run; \
  } \
}
#define FIRST_4(lanes) lanes.s0123
#define FIRST_16(lanes) lanes

// Stores up to `count` pixels, at any address.
#define STORE_PAINTED(first, paint, count) { \
  int lanes[PAINTED]; \
  JOIN(vstore, PAINTED)(paint, 0, lanes); \
  if (count >= PAINTED) UNROLL for (int i = 0; i < PAINTED; i++) (first)[i] = lanes[i]; \
  else UNROLL for (int i = 0; i < PAINTED; i++) if (i < count) (first)[i] = lanes[i]; \
}
