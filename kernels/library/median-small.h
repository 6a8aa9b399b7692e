// The median of a square of 3×3 or 5×5 pixels, by networks of comparisons that neighbouring squares share.
#pragma once
#include "strip.h"

// NVIDIA's GPUs compare at half the rate at which they add floats, and do both at once. Floats hold the sum of two
// 16-bit samples exactly, so the lesser of the two gives the greater.
#if GPU && BITS(T) <= 16 && defined(cl_nv_pragma_unroll)
typedef Floats Values;
#define LOAD_VALUES load_floats
#define RESULT_OF(values) rounded(values)
#define GREATER_BESIDE(least, a, b) (a + b - least)
#else
typedef Run Values;
#define LOAD_VALUES load
#define RESULT_OF(values) values
#define GREATER_BESIDE(least, a, b) max(a, b)
#endif

INLINE void order(Values *values, int low, int high) {
  const Values least = min(values[low], values[high]);
  values[high] = GREATER_BESIDE(least, values[low], values[high]);
  values[low] = least;
}

// Sorts all samples of the row but one, which a neighbouring pixel does too, and then moves that one to its place.
INLINE void load_sorted(Values *row, global const T *src, Strip strip, int dy) {
  UNROLL for (int i = 0; i <= 2 * RADIUS; i++) row[i] = LOAD_VALUES(src, strip, i - RADIUS, dy);
#if GPU && BITS(T) <= 32
  const Values outer = select(row[0], row[2 * RADIUS], odd_pixels(strip));
  UNROLL for (int i = 2 * RADIUS; i > 0; i--) row[i] = select(row[i], row[i - 1], odd_pixels(strip));
  row[0] = outer;
#endif
  order(row, 1, 2);
#if RADIUS == 2
  order(row, 3, 4), order(row, 1, 3), order(row, 2, 4), order(row, 2, 3);
#endif
  UNROLL for (int i = 0; i < 2 * RADIUS; i++) order(row, i, i + 1);
}

#if RADIUS == 1

INLINE Values middle(Values a, Values b, Values c) {
  const Values least = min(a, b);
  return max(least, min(GREATER_BESIDE(least, a, b), c));
}

// With each of three rows sorted, the median is the middle one of their greatest low, middle middle and least high.
INLINE Values fifth(const Values *a, const Values *b, const Values *c) {
  return middle(max(max(a[0], b[0]), c[0]), middle(a[1], b[1], c[1]), min(min(a[2], b[2]), c[2]));
}

// Two squares, one above the other, begin with the two rows that they share.
INLINE void filter_by_network(global const T *src, global T *dst, Strip strip) {
  Values rows[4][3];
  UNROLL for (int j = 0; j < 2; j++) load_sorted(rows[j], src, strip, j - 1);
  UNROLL_ROWS for (int dy = 0; dy < ROWS; dy += 2) {
    UNROLL for (int j = 2; j < 4; j++) load_sorted(rows[j], src, strip, dy + j - 1);
    store(dst, strip, dy, RESULT_OF(fifth(rows[1], rows[2], rows[0])));
    if (dy + 1 < ROWS) store(dst, strip, dy + 1, RESULT_OF(fifth(rows[1], rows[2], rows[3])));
    UNROLL for (int i = 0; i < 3; i++) rows[0][i] = rows[2][i], rows[1][i] = rows[3][i];
  }
}

#else

// For where only one of the two may be used.
INLINE void order_apart(Values *values, int low, int high) {
  const Values least = min(values[low], values[high]);
  values[high] = max(values[low], values[high]);
  values[low] = least;
}

// Batcher's odd-even merge of two sorted lists of `count`, as if each were padded to 2^levels.
INLINE void merge(Values *both, const Values *a, const Values *b, int count, int levels) {
  UNROLL for (int i = 0; i < count; i++) both[i] = a[i], both[count + i] = b[i];
  UNROLL for (int level = levels; level >= 0; level--) {
    const int gap = 1 << level, padding = (1 << levels) - count;
    UNROLL for (int i = 0; i < 2 * count; i++) {
      if (i + gap >= 2 * count || (level < levels && !((i + padding) & gap))) continue;
      if (count == 5) order(both, i, i + gap);
      else order_apart(both, i, i + gap);
    }
  }
}

// The 13th of 25 values, from 20 and 5 that are sorted. It needs only six of the 20, and the compiler drops the rest.
INLINE Result thirteenth(const Values *twenty, const Values *five) {
  Values result = twenty[12];
  UNROLL for (int i = 0; i < 5; i++) result = min(result, max(twenty[11 - i], five[i]));
  return RESULT_OF(result);
}

// Two squares, one above the other, share four rows. Each row is sorted once, and each pair of rows merged once.
INLINE void filter_by_network(global const T *src, global T *dst, Strip strip) {
  Values rows[6][5], upper[10], lower[10], shared[20];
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
