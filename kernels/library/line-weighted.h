// Weighted sums along a line. Each cell is loaded once for a whole block of results, which stay in registers.
#pragma once
#include "line.h"

INLINE MID total_weight(int taps, constant float *weights) {
  float total = 0;
  for (int i = 0; i < taps; i++) total += weights[i];
  return total;
}

#if GPU
// Moves the window of `cells` on, and takes in `count` taps. Loads bound a GPU here, so it reads whole fours of weights.
INLINE void add_taps(Cells *results, Cell *cells, Line line, int first, int count, constant float *weights, bool is_whole) {
  float own[AT_ONCE];
  UNROLL for (int i = 0; i < BLOCK - 1; i++) cells[i] = cells[AT_ONCE + i];
  UNROLL for (int tap = 0; tap < AT_ONCE; tap++) {
    const int at = first + min(tap, count - 1);
    cells[BLOCK - 1 + tap] = cell_of(line, BLOCK - 1 + at, 0);
    if (!is_whole) own[tap] = weights[at];
    else if (tap % 4 == 0) vstore4(*(constant float4 *)(weights + at), 0, own + tap);
  }
  UNROLL for (int tap = 0; tap < AT_ONCE; tap++)
    if (tap < count) UNROLL for (int i = 0; i < BLOCK; i++) results[i][0] = fma(own[tap], cells[tap + i], results[i][0]);
}
#endif

// Result i takes in the cells from i to i + taps - 1, in that order, as separable.h does.
INLINE void filter_block(Cells *results, int wanted, Line line, int taps, constant float *weights) {
  UNROLL for (int i = 0; i < BLOCK; i++) results[i][0] = -0.0f;
#if GPU
  Cell cells[BLOCK - 1 + AT_ONCE];
  UNROLL for (int i = 0; i < BLOCK - 1; i++) cells[AT_ONCE + i] = cell_of(line, i, 0);
  int first = 0;
  ROLLED for (; first + AT_ONCE <= taps; first += AT_ONCE) add_taps(results, cells, line, first, AT_ONCE, weights, true);
  add_taps(results, cells, line, first, taps - first, weights, false);
#else
  // A CPU has no registers to spare for cells, so each goes into all of its results at once.
  UNROLL for (int at = 0; at < BLOCK - 1; at++) {
    const Cell cell = cell_of(line, at, 0);
    UNROLL for (int i = 0; i < BLOCK; i++)
      if (i <= at && at - i < taps) results[i][0] = MULTIPLY_ADD((Cell)weights[at - i], cell, results[i][0]);
  }
  _Pragma("unroll 1") for (int at = BLOCK - 1; at < taps; at++) {
    const Cell cell = cell_of(line, at, 0);
    UNROLL for (int i = 0; i < BLOCK; i++) results[i][0] = MULTIPLY_ADD((Cell)weights[at - i], cell, results[i][0]);
  }
  UNROLL for (int past = 0; past < BLOCK - 1; past++) {
    const Cell cell = cell_of(line, taps + past, 0);
    UNROLL for (int i = 0; i < BLOCK; i++)
      if (i > past && taps + past >= BLOCK - 1)
        results[i][0] = MULTIPLY_ADD((Cell)weights[taps + past - i], cell, results[i][0]);
  }
#endif
}
