// The median of 8 or 16 bits by Huang's method: a histogram of the shape moves down a column, and only its rim changes.
#pragma once
#include "ranks.h"

// A work-item takes this many rows, of as many samples as a cell has.
#define COUNTED_ROWS (GPU ? 64 : 256)

#define BINS (BITS(T) > 8 ? 65536 : 256)
// 16 bits have sums of this many bins too, for the search to skip by.
#define BUNDLE 64
#define IS_BUNDLED (BITS(T) > 8)

#if GPU
typedef ushort Count;
#else
typedef uint Count;
#endif

// The counts of a GPU's work-items take turns in local memory, which keeps them in banks of their own.
typedef struct {
  local Count *counts;
  int step;
  int median, below; // a bin, and the samples before it
} Tally;

#define COUNT_OF(tally, bin) (tally)->counts[(bin) * (tally)->step]
#define BUNDLE_OF(tally, bin) COUNT_OF(tally, BINS + (uint)(bin) / BUNDLE)

INLINE void count_sample(Tally *tally, T sample, int change) {
  const int bin = (int)sample - (int)LOWEST(T);
  COUNT_OF(tally, bin) += change;
  if (IS_BUNDLED) BUNDLE_OF(tally, bin) += change;
  tally->below += (bin < tally->median) * change;
}

INLINE T move_to_rank(Tally *tally, int rank) {
  int bin = tally->median, below = tally->below;
  while (below > rank) {
    if (IS_BUNDLED && bin % BUNDLE == 0 && below - (int)BUNDLE_OF(tally, bin - 1) > rank)
      below -= BUNDLE_OF(tally, bin - 1), bin -= BUNDLE;
    else bin--, below -= COUNT_OF(tally, bin);
  }
  while (below + (int)COUNT_OF(tally, bin) <= rank) {
    if (IS_BUNDLED && bin % BUNDLE == 0 && below + (int)BUNDLE_OF(tally, bin) <= rank)
      below += BUNDLE_OF(tally, bin), bin += BUNDLE;
    else below += COUNT_OF(tally, bin), bin++;
  }
  tally->median = bin, tally->below = below;
  return bin + LOWEST(T);
}

INLINE void count_shape(Tally *tally, Around at, int change) {
  global const int *chords = at.chords;
  for (int dz = -at.reach.z; dz <= at.reach.z; dz++) {
    for (int dy = -at.reach.y; dy <= at.reach.y; dy++) {
      global const T *row = nearest_row(at.src, at.size, at.y + dy, at.z + dz);
      const int chord = CHORD_AT(at.reach, dy, dz);
      for (int dx = -chord; dx <= chord; dx++) count_sample(tally, row[replicated(at.x + dx * CHANNELS, at.size.x)], change);
    }
  }
}

INLINE void exchange(Tally *tally, global const T *old, global const T *fresh, Around at, int from, int to) {
  const int first = at.x + from * CHANNELS, last = at.x + to * CHANNELS;
  if (first >= 0 && last < at.size.x) {
#pragma unroll 4
    for (int x = first; x <= last; x += CHANNELS) count_sample(tally, old[x], -1), count_sample(tally, fresh[x], 1);
  } else {
#pragma unroll 1
    for (int x = first; x <= last; x += CHANNELS)
      count_sample(tally, old[replicated(x, at.size.x)], -1), count_sample(tally, fresh[replicated(x, at.size.x)], 1);
  }
}

// From the row above to this one. The rim is where each chord juts out from the next shorter one.
INLINE void move_down(Tally *tally, Around at) {
  global const int *chords = at.chords;
  for (int dz = -at.reach.z; dz <= at.reach.z; dz++) {
    for (int dy = at.reach.y, shorter = -1; shorter < CHORD_AT(at.reach, 0, dz); dy--) {
      const int chord = CHORD_AT(at.reach, dy, dz);
      global const T *old = nearest_row(at.src, at.size, at.y - 1 - dy, at.z + dz);
      global const T *fresh = nearest_row(at.src, at.size, at.y + dy, at.z + dz);
      if (shorter >= 0) exchange(tally, old, fresh, at, -chord, -shorter - 1);
      exchange(tally, old, fresh, at, shorter < 0 ? -chord : shorter + 1, chord);
      shorter = chord;
    }
  }
}

kernel void median_counted(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                           global const int *restrict chords, local Count *counts) {
  // Local memory has no room for the histograms of a larger group.
  const int items = GPU ? min(items_in_group(), 64) : 1, item = item_in_group(), bins = BINS + IS_BUNDLED * BINS / BUNDLE;
  const int left = (get_group_id(0) * items + item) * LANES, top = get_group_id(1) * COUNTED_ROWS, z = get_global_id(2);
  if (item >= items || left >= size.x || top >= size.y) return;
  Tally tally = {counts + item, items, 0, 0};
  for (int bin = 0; bin < bins; bin++) COUNT_OF(&tally, bin) = 0;
  const int rank = samples_in_shape(reach, chords) / 2;
  for (int x = left; x < min(left + LANES, size.x); x++) {
    Around at = {src, chords, size, reach, x, top, z};
    count_shape(&tally, at, 1);
    for (;;) {
      dst[(size_t)(z * size.y + at.y) * size.x + x] = move_to_rank(&tally, rank);
      if (at.y + 1 == min(top + COUNTED_ROWS, size.y)) break;
      at.y++;
      move_down(&tally, at);
    }
    if (!GPU) count_shape(&tally, at, -1);
  }
}
