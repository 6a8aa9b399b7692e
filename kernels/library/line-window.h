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
INLINE void filter_block(Cell *results, int wanted, Line line, int taps, constant float *weights) {
  const int count = GPU ? BLOCK : wanted, rest = count % taps;
  const Cell nothing = NOTHING;
  Cell end = nothing, start = nothing;
  UNROLL_LOADS for (int at = count; at < count + (rest ? taps - rest : 0); at++) {
    const Cell cell = cell_of(line, at);
    end = COMBINE(end, cell);
  }
  int place = rest;
  UNROLL_BLOCK for (int i = count - 1; i >= 0; i--) {
    const Cell cell = cell_of(line, i);
    results[i] = end = place ? COMBINE(end, cell) : cell;
    place = (place ? place : taps) - 1;
  }
  UNROLL_BLOCK for (int i = 1; i < count; i++) {
    const Cell cell = cell_of(line, i + taps - 1);
    place = place + 1 == taps ? 0 : place + 1;
    start = place ? COMBINE(start, cell) : nothing;
    results[i] = COMBINE(results[i], start);
  }
}
