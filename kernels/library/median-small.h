// The median of a square of 3×3 or 5×5 pixels, by networks of comparisons that neighbouring squares share.
#pragma once
#include "strip.h"

INLINE void order(Run *values, int low, int high) {
  const Run least = min(values[low], values[high]);
  values[high] = max(values[low], values[high]);
  values[low] = least;
}

#if RADIUS == 1

INLINE Run middle(Run a, Run b, Run c) {
  return max(min(a, b), min(max(a, b), c));
}

// With each of three rows sorted, the median is the middle one of their greatest low, middle middle and least high.
INLINE void filter_by_network(global const T *src, global T *dst, Strip strip) {
  Run a[3] = {0}, b[3] = {0}, c[3];
  UNROLL_ROWS for (int dy = -1; dy < ROWS + 1; dy++) {
    UNROLL for (int i = 0; i < 3; i++) c[i] = load(src, strip, i - 1, dy);
    order(c, 0, 1), order(c, 1, 2), order(c, 0, 1);
    const Run low = max(max(a[0], b[0]), c[0]), high = min(min(a[2], b[2]), c[2]);
    store(dst, strip, dy - 1, middle(low, middle(a[1], b[1], c[1]), high));
    UNROLL for (int i = 0; i < 3; i++) a[i] = b[i], b[i] = c[i];
  }
}

#else

INLINE void load_sorted(Run *row, global const T *src, Strip strip, int dy) {
  UNROLL for (int i = 0; i < 5; i++) row[i] = load(src, strip, i - 2, dy);
  order(row, 0, 1), order(row, 3, 4), order(row, 2, 4), order(row, 2, 3), order(row, 1, 4);
  order(row, 0, 3), order(row, 0, 2), order(row, 1, 3), order(row, 1, 2);
}

// Batcher's odd-even merge of two sorted lists of `count`, as if each were padded to 2^levels.
INLINE void merge(Run *both, const Run *a, const Run *b, int count, int levels) {
  UNROLL for (int i = 0; i < count; i++) both[i] = a[i], both[count + i] = b[i];
  UNROLL for (int level = levels; level >= 0; level--) {
    const int gap = 1 << level, padding = (1 << levels) - count;
    UNROLL for (int i = 0; i < 2 * count; i++)
      if (i + gap < 2 * count && (level == levels || ((i + padding) & gap))) order(both, i, i + gap);
  }
}

// The 13th of 25 values, from 20 and 5 that are sorted. It needs only six of the 20, and the compiler drops the rest.
INLINE Run thirteenth(const Run *twenty, const Run *five) {
  Run result = twenty[12];
  UNROLL for (int i = 0; i < 5; i++) result = min(result, max(twenty[11 - i], five[i]));
  return result;
}

// Two squares, one above the other, share four rows. Each row is sorted once, and each pair of rows merged once.
INLINE void filter_by_network(global const T *src, global T *dst, Strip strip) {
  Run rows[6][5], upper[10], lower[10], shared[20];
  UNROLL for (int j = 0; j < 4; j++) load_sorted(rows[j], src, strip, j - 2);
  merge(upper, rows[1], rows[2], 5, 3);
  for (int dy = 0; dy < ROWS; dy += 2) {
    load_sorted(rows[4], src, strip, dy + 2);
    merge(lower, rows[3], rows[4], 5, 3);
    merge(shared, upper, lower, 10, 4);
    store(dst, strip, dy, thirteenth(shared, rows[0]));
    load_sorted(rows[5], src, strip, dy + 3);
    if (dy + 1 < ROWS) store(dst, strip, dy + 1, thirteenth(shared, rows[5]));
    UNROLL for (int i = 0; i < 10; i++) upper[i] = lower[i];
    UNROLL for (int i = 0; i < 5; i++) rows[0][i] = rows[2][i], rows[2][i] = rows[4][i], rows[3][i] = rows[5][i];
  }
}

#endif
