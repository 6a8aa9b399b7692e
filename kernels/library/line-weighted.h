// Weighted sums along a line. Each cell is loaded once for a whole block of results, which stay in registers.
#pragma once
#include "line.h"

INLINE MID total_weight(int taps, constant float *weights) {
  float total = 0;
  for (int i = 0; i < taps; i++) total += weights[i];
  return total;
}

// Result i takes in the cells from i to i + taps - 1, in that order, as separable.h does.
INLINE void filter_block(Cells *results, int wanted, Line line, int taps, constant float *weights) {
  UNROLL for (int i = 0; i < BLOCK; i++) results[i][0] = -0.0f;
#if GPU
  Cell cells[BLOCK - 1 + AT_ONCE];
  UNROLL for (int i = 0; i < BLOCK - 1; i++) cells[AT_ONCE + i] = cell_of(line, i, 0);
  for (int first = 0; first < taps; first += AT_ONCE) {
    UNROLL for (int i = 0; i < BLOCK - 1; i++) cells[i] = cells[AT_ONCE + i];
    UNROLL for (int tap = 0; tap < AT_ONCE; tap++)
      cells[BLOCK - 1 + tap] = cell_of(line, BLOCK - 1 + min(first + tap, taps - 1), 0);
    UNROLL for (int tap = 0; tap < AT_ONCE; tap++) {
      const float weight = weights[min(first + tap, taps - 1)];
      if (first + tap < taps) UNROLL for (int i = 0; i < BLOCK; i++) results[i][0] = fma(weight, cells[tap + i], results[i][0]);
    }
  }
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
