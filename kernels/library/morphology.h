// The least and the greatest value in a square of 2 * RADIUS + 1 pixels, channel by channel.
#pragma once
#include "strip.h"

#define TAPS (2 * RADIUS + 1)

INLINE Run extreme(Run a, Run b, bool greatest) {
#if FLOATING
  return greatest ? fmax(a, b) : fmin(a, b);
#else
  return greatest ? max(a, b) : min(a, b);
#endif
}

INLINE Run extreme_across(global const T *src, Strip strip, int dy, bool greatest) {
  Run across = 0;
#if GPU && RADIUS && BITS(T) <= 32
  Run first = 0, last = 0;
  FOR_EACH_TAP(src, strip, dy, {
    const Run shared = select(run, last, odd_pixels(strip));
    if (dx == -RADIUS) first = run;
    else across = dx == 1 - RADIUS ? shared : extreme(across, shared, greatest);
    last = run;
  })
  return extreme(across, select(first, last, odd_pixels(strip)), greatest);
#else
  FOR_EACH_TAP(src, strip, dy, across = dx == -RADIUS ? run : extreme(across, run, greatest))
  return across;
#endif
}

INLINE void store_extreme(global const T *src, global T *dst, Strip strip, int dy, Run values) {
#if FLOATING
  const Run own = load(src, strip, 0, dy);
  values = select(values, own, isnan(own));
#endif
  if (dy < ROWS) store(dst, strip, dy, values);
}

// A square's extreme is the extreme of its rows' extremes. Rows are read once, in pairs, and a pair joins every square
// that holds it. `squares` are those under way, in the order in which they end.
INLINE void filter_extremes(global const T *src, global T *dst, Strip strip, bool greatest) {
  if (is_outside(strip)) return;
  Run squares[TAPS + 1] = {0};
  UNROLL_ROWS for (int dy = -RADIUS; dy < ROWS + RADIUS; dy += 2) {
    const Run upper = extreme_across(src, strip, dy, greatest), lower = extreme_across(src, strip, dy + 1, greatest);
    const Run pair = extreme(upper, lower, greatest);
    store_extreme(src, dst, strip, dy - RADIUS, RADIUS ? extreme(squares[0], upper, greatest) : upper);
    store_extreme(src, dst, strip, dy + 1 - RADIUS, RADIUS ? extreme(squares[1], pair, greatest) : lower);
    UNROLL_TAPS for (int i = 0; i < TAPS - 1; i++)
      squares[i] = i < TAPS - 3 ? extreme(squares[i + 2], pair, greatest) : i == TAPS - 3 ? pair : lower;
  }
}

kernel void erode(global const T *restrict src, global T *restrict dst, int width, int height) {
  filter_extremes(src, dst, this_strip(width * CHANNELS, height), false);
}

kernel void dilate(global const T *restrict src, global T *restrict dst, int width, int height) {
  filter_extremes(src, dst, this_strip(width * CHANNELS, height), true);
}
