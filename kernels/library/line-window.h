// The sum, least or greatest of a window that slides along a line, by van Herk's method: three steps for each result,
// however wide the window. Nothing is subtracted, so a huge value leaves no trace beyond its own windows.
#pragma once
#include "line.h"

#if FILTER == LINE_MEAN
#define COMBINE(a, b) ((a) + (b))
#define NOTHING 0
#elif FILTER == LINE_LEAST
#define COMBINE(a, b) LESSER(a, b)
#define NOTHING GREATEST_SAMPLE
#else
#define COMBINE(a, b) GREATER(a, b)
#define NOTHING LEAST_SAMPLE
#endif

// A GPU keeps the block in registers. A CPU has a long one in memory, and makes only what is wanted of it.
#if GPU
#define UNROLL_BLOCK UNROLL
#else
#define UNROLL_BLOCK
#endif

INLINE MID total_weight(int taps, constant float *weights) {
  return taps;
}

// The line is cut into pieces as long as a window. Each window is then the end of one piece and the start of the next.
INLINE void filter_block(Cells *results, int wanted, Line line, int taps, constant float *weights) {
  const int count = GPU ? BLOCK : wanted, rest = count % taps, last = count - 1 + (rest ? taps - rest : 0);
  const Cell nothing = NOTHING;
  Cells end, start;
  FOR_EACH_ABREAST(k, line) end[k] = start[k] = nothing;
  for (int first = count; first <= last; first += AT_ONCE) {
    UNROLL for (int i = 0; i < AT_ONCE; i++) FOR_EACH_ABREAST(k, line) {
      const Cell cell = cell_of(line, min(first + i, last), k);
      end[k] = IS_EXTREME || first + i <= last ? COMBINE(end[k], cell) : end[k];
    }
  }
  int place = rest;
  UNROLL_BLOCK for (int i = count - 1; i >= 0; i--) {
    FOR_EACH_ABREAST(k, line) {
      const Cell cell = cell_of(line, i, k);
      results[i][k] = end[k] = place ? COMBINE(end[k], cell) : cell;
    }
    place = (place ? place : taps) - 1;
  }
  UNROLL_BLOCK for (int i = 1; i < count; i++) {
    place = place + 1 == taps ? 0 : place + 1;
    FOR_EACH_ABREAST(k, line) {
      const Cell cell = cell_of(line, i + taps - 1, k), so_far = COMBINE(start[k], cell);
      start[k] = place ? so_far : nothing;
      results[i][k] = COMBINE(results[i][k], start[k]);
    }
  }
}
