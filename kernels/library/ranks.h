// The median over the shape of footprint.h, of a cell of any type, in time that grows with the shape and the type's bits.
#pragma once
#include "cells.h"
#include "footprint.h"

#if BITS(T) == 64
#define KEY long
#else
#define KEY int
#endif
typedef CELL(KEY) Keys;
#define SIGN ((KEY)1 << (BITS(KEY) - 1))

// Signed integers that sort as the values do, with NaN last, and the way back.
#if FLOATING
#define FLIP(bits) ((bits) ^ ((bits) >> (BITS(T) - 1) & ~SIGN))
#define TO_KEYS(cell) (isnan(cell) ? ~SIGN : FLIP(CELL(JOIN(as_, KEY))(cell)))
#define TO_VALUES(keys) CELL(JOIN(as_, T))(FLIP(keys))
#else
#define TO_KEYS(cell) (TO_CELL(KEY)(cell) + (KEY)(SIGN - LOWEST(T)))
#define TO_VALUES(keys) TO_CELL(T)((keys) - (KEY)(SIGN - LOWEST(T)))
#endif

typedef struct {
  global const T *src;
  global const int *chords;
  int3 size, reach;
  int x, y, z;
} Around;

// Runs the statement with the `keys` of each sample in the shape. Away from the border a GPU has several loads under way.
#define FOR_EACH_KEY(at, statement) \
  for (int dz = -at.reach.z; dz <= at.reach.z; dz++) { \
    for (int dy = -at.reach.y; dy <= at.reach.y; dy++) { \
      global const int *chords = at.chords; \
      global const T *row = nearest_row(at.src, at.size, at.y + dy, at.z + dz); \
      const int wide = CHORD_AT(at.reach, dy, dz) * CHANNELS; \
      if (GPU && at.x >= wide && at.x + wide < at.size.x) { \
        global const T *first = row + at.x - wide; \
        _Pragma("unroll 4") for (int dx = 0; dx <= 2 * wide; dx += CHANNELS) WITH_KEYS(first[dx], statement) \
      } else { \
        ROLLED for (int dx = -wide; dx <= wide; dx += CHANNELS) WITH_KEYS(load_replicated(row, at.x + dx, at.size.x), statement) \
      } \
    } \
  }
#define WITH_KEYS(loading, statement) { \
    const CELL(T) cell = loading; \
    const Keys keys = TO_KEYS(cell); \
    statement; \
  }

INLINE Keys count_below(Around at, Keys limit) {
  Keys count = 0;
  FOR_EACH_KEY(at, count += keys < limit ? (Keys)1 : (Keys)0)
  return count;
}

INLINE int samples_in_shape(int3 reach, global const int *chords) {
  int count = 0;
  for (int dz = -reach.z; dz <= reach.z; dz++)
    for (int dy = -reach.y; dy <= reach.y; dy++) count += max(0, 2 * CHORD_AT(reach, dy, dz) + 1);
  return count;
}

// Finds the value bit by bit, from the top: a bit is set if at most `rank` samples lie below the result so far.
// Where all samples lie on one side of that, they need not be counted.
INLINE CELL(T) value_of_rank(Around at, Keys rank) {
  Keys least = ~SIGN, greatest = SIGN, found = SIGN;
  FOR_EACH_KEY(at, least = min(least, keys); greatest = max(greatest, keys))
  for (int bit = BITS(T) - 1; bit >= 0; bit--) {
    const Keys tried = found ^ (KEY)1 << bit;
    if (ANY((tried > least) & (tried <= greatest))) found = count_below(at, tried) <= rank ? tried : found;
    else found = tried <= least ? tried : found;
  }
  return TO_VALUES(found);
}

// NaN is left out. Of an even number of values, the median is the mean of the middle two.
RARE void store_median(global T *dst, Around at, int lanes) {
  const size_t first = (size_t)(at.z * at.size.y + at.y) * at.size.x + at.x;
  const Keys count = FLOATING ? count_below(at, ~SIGN) : (Keys)samples_in_shape(at.reach, at.chords);
  CELL(T) median = value_of_rank(at, count / 2);
#if FLOATING
  if (ANY(count % 2 == 0)) {
    const CELL(T) low = value_of_rank(at, (count - 1) / 2);
    median = low == median ? low : low / 2 + median / 2;
  }
  const CELL(T) own = load_input(at.src + first, lanes);
  median = isnan(own) ? own : median;
#endif
  store_input(dst + first, lanes, median);
}
