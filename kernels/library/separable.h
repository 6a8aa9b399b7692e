// A filter that applies the same 2 * RADIUS + 1 symmetric weights across and down, in one pass and with no picture in between.
#pragma once
#include "strip.h"

#define TAPS (2 * RADIUS + 1)

// Naming only half of the weights halves the registers that hold them.
#define WEIGHT(i) weights[min(i, TAPS - 1 - (i))]

INLINE Floats add_row(Floats *sums, Floats across, constant float *weights) {
  UNROLL_TAPS for (int i = 0; i < TAPS - 1; i++) sums[i] = MULTIPLY_ADD((Floats)WEIGHT(i), across, sums[i + 1]);
  sums[TAPS - 1] = weights[0] * across;
  return sums[0];
}

INLINE Floats filter_across(global const T *src, Strip strip, int dy, constant float *weights) {
  // Adding to -0 changes nothing, so the compiler drops it.
  Floats across = -0.0f;
  FOR_EACH_TAP(src, strip, dy, across = MULTIPLY_ADD((Floats)WEIGHT(dx + RADIUS), to_floats(run), across))
  return across;
}

// Takes in row dy and gives the filtered row dy - RADIUS, which is right from dy = RADIUS on if dy began at -RADIUS.
// `sums` are the rows under way: each row that comes in is filtered across once, and added to all of them.
INLINE Floats filter_next_row(Floats *sums, global const T *src, Strip strip, int dy, constant float *weights) {
  return add_row(sums, filter_across(src, strip, dy, weights), weights);
}

// The same with NaN left out, and the other weights raised to make up for it. `shares` are the weights under way.
RARE Floats filter_next_row_with_gaps(Floats *sums, Floats *shares, global const T *src, Strip strip, int dy,
                                      constant float *weights) {
  Floats across = -0.0f, share = 0;
  float total = 0;
  for (int i = 0; i < TAPS; i++) {
    const Floats values = load_floats(src, strip, i - RADIUS, dy);
    across = MULTIPLY_ADD((Floats)WEIGHT(i), select(values, (Floats)0, isnan(values)), across);
    share += select((Floats)WEIGHT(i), (Floats)0, isnan(values));
    total += WEIGHT(i);
  }
  share = add_row(shares, SHARE_OF(share, total), weights);
  const Floats own = load_floats(src, strip, 0, dy - RADIUS), sum = add_row(sums, across, weights);
  return select(MADE_UP(sum, SHARE_OF(share, total)), own, isnan(own));
}

// Runs the statement for each `row` of the strip with its `filtered` values, and for some rows above it, which store()
// drops. A strip that turns out to reach a NaN is done once more.
#define FOR_EACH_FILTERED_ROW(src, strip, weights, statement) { \
  Floats sums[TAPS] = {0}; \
  Ints is_spoilt = 0; \
  UNROLL_ROWS for (int row = -2 * RADIUS; row < ROWS; row++) { \
    const Floats filtered = filter_next_row(sums, src, strip, row + RADIUS, weights); \
    is_spoilt |= NAN_LANES(filtered); \
    statement; \
  } \
  if (FLOATING && any(is_spoilt)) { \
    Floats gap_sums[TAPS] = {0}, shares[TAPS] = {0}; \
    for (int row = -2 * RADIUS; row < ROWS; row++) { \
      const Floats filtered = filter_next_row_with_gaps(gap_sums, shares, src, strip, row + RADIUS, weights); \
      statement; \
    } \
  } \
}
