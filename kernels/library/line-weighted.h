// Weighted sums along a line. Each cell is loaded once for a whole block of results, which stay in registers.
#pragma once
#include "line.h"

INLINE MID total_weight(int taps, constant float *weights) {
  float total = 0;
  for (int i = 0; i < taps; i++) total += weights[i];
  return total;
}

// Result i takes in the cells from i to i + taps - 1, in that order, as separable.h does.
INLINE void filter_block(Cell *results, int wanted, Line line, int taps, constant float *weights) {
  UNROLL for (int i = 0; i < BLOCK; i++) results[i] = -0.0f;
  UNROLL for (int at = 0; at < BLOCK - 1; at++) {
    const Cell cell = cell_of(line, at);
    UNROLL for (int i = 0; i < BLOCK; i++)
      if (i <= at && at - i < taps) results[i] = MULTIPLY_ADD((Cell)weights[at - i], cell, results[i]);
  }
  UNROLL_LOADS for (int at = BLOCK - 1; at < taps; at++) {
    const Cell cell = cell_of(line, at);
    UNROLL for (int i = 0; i < BLOCK; i++) results[i] = MULTIPLY_ADD((Cell)weights[at - i], cell, results[i]);
  }
  UNROLL for (int past = 0; past < BLOCK - 1; past++) {
    const Cell cell = cell_of(line, taps + past);
    UNROLL for (int i = 0; i < BLOCK; i++)
      if (i > past && taps + past >= BLOCK - 1)
        results[i] = MULTIPLY_ADD((Cell)weights[taps + past - i], cell, results[i]);
  }
}
