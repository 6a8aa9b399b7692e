// @title Median
// @group Filters
// @about Removes specks and keeps edges: each pixel becomes the middle value of the square around it.
//
// @let radius = 1 [1..15]
// @require radius >= 0 && radius <= 64 && radius == (int)radius "radius must be a whole number from 0 to 64"
//
// @param RADIUS = radius
// @arg src = input(packed)
// @arg dst = output(stored)
#include "library/strip-launch.h"
// @param RUN = !GPU ? 16 : RADIUS > 1 || width * CHANNELS % 8 ? 4 : 8 [4, 8, 16]
// @param ROWS = RADIUS > 2 ? 2 : RADIUS == 2 ? 32 : 8 [2, 4, 8, 16, 32]
#include "library/strip.h"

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
INLINE void filter(global const T *src, global T *dst, Strip strip) {
  Run a[3] = {0}, b[3] = {0}, c[3];
  UNROLL_ROWS for (int dy = -1; dy < ROWS + 1; dy++) {
    UNROLL for (int i = 0; i < 3; i++) c[i] = load(src, strip, i - 1, dy);
    order(c, 0, 1), order(c, 1, 2), order(c, 0, 1);
    const Run low = max(max(a[0], b[0]), c[0]), high = min(min(a[2], b[2]), c[2]);
    store(dst, strip, dy - 1, middle(low, middle(a[1], b[1], c[1]), high));
    UNROLL for (int i = 0; i < 3; i++) a[i] = b[i], b[i] = c[i];
  }
}

#elif RADIUS == 2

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
INLINE void filter(global const T *src, global T *dst, Strip strip) {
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

#if BITS(T) == 64
#define KEY long
#else
#define KEY int
#endif
typedef VECTOR(KEY) Keys;
#define SIGN ((KEY)1 << (BITS(KEY) - 1))

// Signed integers that sort as the values do, with NaN last, and the way back.
#if IS_FLOAT(T)
#define FLIP(bits) ((bits) ^ ((bits) >> (BITS(T) - 1) & ~SIGN))
#define TO_KEYS(run) (isnan(run) ? ~SIGN : FLIP(VECTOR(JOIN(as_, KEY))(run)))
#define TO_RUN(keys) VECTOR(JOIN(as_, T))(FLIP(keys))
#else
#define TO_KEYS(run) (CONVERT(KEY)(run) + (KEY)(SIGN - LOWEST(T)))
#define TO_RUN(keys) CONVERT(LANE)((keys) - (KEY)(SIGN - LOWEST(T)))
#endif

#define FOR_EACH_IN_SQUARE(statement) \
  for (int dy = row - RADIUS; dy <= row + RADIUS; dy++) { \
    UNROLL_TAPS for (int dx = -RADIUS; dx <= RADIUS; dx++) { \
      const Run run = load(src, strip, dx, dy); \
      statement; \
    } \
  }

// Finds the value bit by bit, from the top: a bit is set if at most `rank` of the square lie below the result so far.
INLINE Run value_of_rank(global const T *src, Strip strip, int row, Keys rank) {
  Keys found = SIGN;
  for (int bit = BITS(T) - 1; bit >= 0; bit--) {
    const Keys tried = found ^ (KEY)1 << bit;
    Keys below = 0;
    FOR_EACH_IN_SQUARE(below -= TO_KEYS(run) < tried)
    found = select(found, tried, below <= rank);
  }
  return TO_RUN(found);
}

#define SQUARE ((2 * RADIUS + 1) * (2 * RADIUS + 1))

#if RADIUS != 1 && RADIUS != 2
INLINE void filter(global const T *src, global T *dst, Strip strip) {
  for (int row = 0; row < ROWS; row++) store(dst, strip, row, value_of_rank(src, strip, row, SQUARE / 2));
}
#endif

#if FLOATING
// Does a row again if its squares hold NaN. Of an even number of values, the median is the mean of the middle two.
RARE void filter_with_gaps(global const T *src, global T *dst, Strip strip, int row) {
  Keys count = SQUARE;
  FOR_EACH_IN_SQUARE(count += isnan(run))
  if (all(count == SQUARE)) return;
  const Run low = value_of_rank(src, strip, row, (count - 1) / 2), high = value_of_rank(src, strip, row, count / 2);
  const Run own = load(src, strip, 0, row);
  store(dst, strip, row, isnan(own) ? own : low == high ? low : low / 2 + high / 2);
}
#endif

kernel void median(global const T *restrict src, global T *restrict dst, int width, int height) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  filter(src, dst, strip);
#if FLOATING
  Keys has_gaps = 0;
  for (int dy = -RADIUS; dy < ROWS + RADIUS; dy++) FOR_EACH_TAP(src, strip, dy, has_gaps |= isnan(run))
  for (int row = 0; any(has_gaps) && row < ROWS; row++) filter_with_gaps(src, dst, strip, row);
#endif
}
