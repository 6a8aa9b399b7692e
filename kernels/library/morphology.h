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

// A square's extreme is the extreme of its rows' extremes. Each row is read once, and joins every square that holds it.
INLINE void filter_extremes(global const T *src, global T *dst, Strip strip, bool greatest) {
  if (is_outside(strip)) return;
  Run squares[TAPS] = {0};
  UNROLL_ROWS for (int dy = -RADIUS; dy < ROWS + RADIUS; dy++) {
    Run across = 0;
    FOR_EACH_TAP(src, strip, dy, across = dx == -RADIUS ? run : extreme(across, run, greatest))
    UNROLL_TAPS for (int i = 0; i < TAPS - 1; i++) squares[i] = extreme(squares[i + 1], across, greatest);
    squares[TAPS - 1] = across;
#if FLOATING
    const Run own = load(src, strip, 0, dy - RADIUS);
    squares[0] = select(squares[0], own, isnan(own));
#endif
    store(dst, strip, dy - RADIUS, squares[0]);
  }
}

kernel void erode(global const T *restrict src, global T *restrict dst, int width, int height) {
  filter_extremes(src, dst, this_strip(width * CHANNELS, height), false);
}

kernel void dilate(global const T *restrict src, global T *restrict dst, int width, int height) {
  filter_extremes(src, dst, this_strip(width * CHANNELS, height), true);
}
