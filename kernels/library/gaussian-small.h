// A Gaussian of a small radius in one pass. It gives the same bytes as the passes of lines.h.
#pragma once
#include "cells.h"
#include "separable.h"

#if WIDE
// A CPU has too few registers for the rows under way, so it keeps those of a wide strip in its first cache.
#define WIDE_CELLS 16
#define WIDE_REACH (RADIUS * CHANNELS)

typedef struct __attribute__((packed)) {
  float16 cell;
} Shifted;

INLINE void blur_wide_strip(global const T *src, global OUT *dst, int length, int height, constant float *weights) {
  const int left = get_global_id(0) * WIDE_CELLS * LANES, top = get_global_id(1) * ROWS;
  const int cells = min(WIDE_CELLS, (length - left + LANES - 1) / LANES);
  float16 row[WIDE_CELLS + (2 * WIDE_REACH + LANES - 1) / LANES], across[TAPS][WIDE_CELLS];
  if (cells <= 0 || top >= height) return;
  uint newest = 0;
  for (int y = top - RADIUS; y < min(top + ROWS, height) + RADIUS; y++, newest = (newest + 1) % TAPS) {
    global const T *samples = src + (size_t)clamp(y, 0, height - 1) * length;
    for (int i = 0; i < cells + (2 * WIDE_REACH + LANES - 1) / LANES; i++)
      row[i] = convert_float16(load_replicated(samples, left - WIDE_REACH + i * LANES, length));
    for (int i = 0; i < cells; i++) {
      float16 sum = -0.0f;
      UNROLL for (int tap = 0; tap < TAPS; tap++)
        sum = MULTIPLY_ADD((float16)WEIGHT(tap), ((const Shifted *)((const float *)&row[i] + tap * CHANNELS))->cell, sum);
      across[newest][i] = sum;
    }
    if (y < top + RADIUS) continue;
    global OUT *results = dst + (size_t)(y - RADIUS) * length + left;
    for (int i = 0; i < cells; i++) {
      float16 sum = -0.0f;
      UNROLL for (int tap = 0; tap < TAPS; tap++)
        sum = MULTIPLY_ADD((float16)WEIGHT(tap), across[(newest + 1 + tap) % TAPS][i], sum);
      store_output(results + i * LANES, length - left - i * LANES, rounded_cell(sum));
    }
  }
}
#endif

#if SHARED
// A GPU's registers hold few strips of a wide filter. So a group filters its rows across into local memory, each once,
// and then each work-item filters down from there. A run lies in quarters, so that neighbours use different banks.
#define QUARTER(y, i) tile[((y) * (RUN / 4) + i) * get_local_size(0) + get_local_id(0)]

INLINE void blur_shared_strips(global const T *src, global OUT *dst, Strip strip, constant float *weights,
                               local float4 *tile) {
  const int own = get_local_id(1) * ROWS, rows = min((int)get_local_size(1) * ROWS, strip.height - strip.y + own + ROWS);
  float lanes[RUN];
  for (int y = get_local_id(1); strip.x < strip.length && y < rows + 2 * RADIUS; y += get_local_size(1)) {
    TO_LANES(filter_across(src, strip, y - own - RADIUS, weights), lanes);
    UNROLL for (int i = 0; i < RUN / 4; i++) QUARTER(y, i) = vload4(i, lanes);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_outside(strip)) return;
  Floats sums[TAPS] = {0};
  UNROLL for (int row = -2 * RADIUS; row < ROWS; row++) {
    UNROLL for (int i = 0; i < RUN / 4; i++) vstore4(QUARTER(own + row + 2 * RADIUS, i), i, lanes);
    store(dst, strip, row, rounded(add_row(sums, FROM_LANES(lanes), weights)));
  }
}
#endif

kernel void blur_small(global const T *restrict src, global OUT *restrict dst, int width, int height,
                       constant float *weights, local float4 *tile) {
#if WIDE
  blur_wide_strip(src, dst, width * CHANNELS, height, weights);
#elif SHARED
  blur_shared_strips(src, dst, this_strip(width * CHANNELS, height), weights, tile);
#else
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  FOR_EACH_FILTERED_ROW(src, strip, weights, store(dst, strip, row, rounded(filtered)))
#endif
}
