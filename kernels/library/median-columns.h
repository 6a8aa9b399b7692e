// The median of bytes over a box by Perreault and Hébert's method, whose time does not depend on the radius. Each
// column has a histogram of the rows under way, and a box's histogram gains one column and loses another.
//
// A histogram has two levels, for the upper and the lower four bits, of 16 running totals each: one vector of a CPU.
#pragma once
#include "ranks.h"

// A work-group is best one work-item, which takes one channel of a tile of this size.
#define TILE_WIDTH 256
#define TILE_HEIGHT 256

typedef struct {
  ushort16 upper, lower[16];
} Levels;

// What a sample adds to running totals.
INLINE ushort16 from_bin(int bin) {
  return as_ushort16((short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) < (short)bin) + (ushort)1;
}

INLINE void count_row(local Levels *columns, global const T *row, int first, int count, int length, ushort change) {
  for (int i = 0; i < count; i++) {
    const int bin = (uchar)(row[replicated(first + i * CHANNELS, length)] - LOWEST(T));
    const ushort16 upper = from_bin(bin >> 4) * change, lower = from_bin(bin & 15) * change;
    columns[i].upper += upper, columns[i].lower[bin >> 4] += lower;
  }
}

// The bin that holds the sample of this rank. Totals stay below 2^15.
INLINE int bin_of_rank(ushort16 totals, int rank) {
  const ulong4 passed = as_ulong4((as_short16(totals) <= (short)rank) & (short)1);
  return (passed.s0 + passed.s1 + passed.s2 + passed.s3) * 0x0001000100010001 >> 48;
}

// A lower level is brought up to date only when the median comes into it.
INLINE void medians_of_row(global T *dst, local const Levels *columns, int pixels, int side, int rank) {
  ushort16 upper = 0, lower[16];
  int reached[16];
  for (int bin = 0; bin < 16; bin++) reached[bin] = -side;
  for (int i = 0; i < side - 1; i++) upper += columns[i].upper;
  for (int x = 0; x < pixels; x++) {
    upper += columns[x + side - 1].upper;
    const int high = bin_of_rank(upper, rank);
    const union {
      ushort16 all;
      ushort at[16];
    } totals = {upper};
    const int below = high ? totals.at[high - 1] : 0;
    ushort16 own = 0;
    if (2 * (x - reached[high]) >= side) {
      for (int i = x; i < x + side; i++) own += columns[i].lower[high];
    } else {
      own = lower[high];
      for (int i = reached[high]; i < x; i++) own += columns[i + side].lower[high] - columns[i].lower[high];
    }
    lower[high] = own, reached[high] = x;
    dst[x * CHANNELS] = 16 * high + bin_of_rank(own, rank - below) + LOWEST(T);
    upper -= columns[x].upper;
  }
}

kernel void median_by_columns(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                              local Levels *columns) {
  const int left = get_group_id(0) / CHANNELS * TILE_WIDTH, x = left * CHANNELS + get_group_id(0) % CHANNELS;
  const int top = get_group_id(1) * TILE_HEIGHT, z = get_global_id(2);
  const int3 sides = 2 * reach + 1;
  const int pixels = min(TILE_WIDTH, size.x / CHANNELS - left), count = pixels + sides.x - 1;
  if (item_in_group() || pixels <= 0 || top >= size.y) return;
  for (int i = 0; i < count; i++) columns[i] = (Levels){0};
  for (int y = top - 2 * reach.y; y < min(top + TILE_HEIGHT, size.y); y++) {
    for (int dz = -reach.z; dz <= reach.z; dz++) {
      const int first = x - reach.x * CHANNELS;
      count_row(columns, nearest_row(src, size, y + reach.y, z + dz), first, count, size.x, 1);
      if (y > top) count_row(columns, nearest_row(src, size, y - reach.y - 1, z + dz), first, count, size.x, -1);
    }
    if (y < top) continue;
    medians_of_row(dst + (size_t)(z * size.y + y) * size.x + x, columns, pixels, sides.x, sides.x * sides.y * sides.z / 2);
  }
}
