// The least or the greatest value in a disc or a ball, channel by channel.
#pragma once
#include "cells.h"
#include "footprint.h"

// A work-item takes so many rows, of so many cells side by side.
#define DISC_ROWS (GPU ? 32 : 256)
#define DISC_CELLS (GPU ? 1 : 4)
#define FOR_EACH_DISC_CELL UNROLL for (int k = 0; k < DISC_CELLS; k++)
// In samples. Radii go up to 512.
#define WIDEST_SPAN (2 * 512 * CHANNELS + (DISC_CELLS + 1) * LANES)

// Turns the order of values round, or back.
#if FLOATING
#define MIRRORED(cell) (-(cell))
#else
#define MIRRORED(cell) (~(cell))
#endif

// As it enters a search for the least, where NaN must change nothing.
INLINE CELL(T) disc_cell(global const T *row, int x, int length, int greatest) {
  const CELL(T) samples = load_replicated(row, x, length), cell = greatest ? MIRRORED(samples) : samples;
  return IS_NAN_CELL(cell) ? (CELL(T))GREATEST_SAMPLE : cell;
}

// In each row that its results reach, a work-item widens one chord step by step, and hands it to the results whose
// discs are that wide there. A CPU first copies the span of the row, so that no step has to look for the border.
kernel void extreme_of_disc(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                            global const int *restrict chords, int greatest) {
  const int x = get_global_id(0) * DISC_CELLS * LANES, top = get_global_id(1) * DISC_ROWS, z = get_global_id(2);
  const int bottom = min(top + DISC_ROWS, size.y) - 1;
  if (x >= size.x || top >= size.y) return;
  CELL(T) least[DISC_ROWS][DISC_CELLS];
  for (int i = 0; i <= bottom - top; i++) FOR_EACH_DISC_CELL least[i][k] = GREATEST_SAMPLE;
  // What a replicated border would add lies in the disc already.
  for (int slice = max(z - reach.z, 0); slice <= min(z + reach.z, size.z - 1); slice++) {
    for (int y = max(top - reach.y, 0); y <= min(bottom + reach.y, size.y - 1); y++) {
      global const T *row = nearest_row(src, size, y, slice);
      const int nearest = max(0, max(top - y, y - bottom));
#if GPU
#define CELL_BESIDE(dx) disc_cell(row, x + (dx) * CHANNELS, size.x, greatest)
#else
      const int margin = CHORD_AT(reach, nearest, slice - z) * CHANNELS;
      CELL(T) span[WIDEST_SPAN / LANES];
      for (int i = 0; margin >= 0 && i * LANES < 2 * margin + DISC_CELLS * LANES; i++)
        span[i] = disc_cell(row, x - margin + i * LANES, size.x, greatest);
#define CELL_BESIDE(dx) ((const Unaligned_input *)((const T *)span + margin + (dx) * CHANNELS + k * LANES))->cell
#endif
      CELL(T) chord[DISC_CELLS];
      FOR_EACH_DISC_CELL chord[k] = GREATEST_SAMPLE;
      int dx = 0;
      for (int dy = min(reach.y, max(y - top, bottom - y)); dy >= nearest; dy--) {
        for (const int wanted = CHORD_AT(reach, dy, slice - z); dx <= wanted; dx++) {
          FOR_EACH_DISC_CELL {
            const CELL(T) before = CELL_BESIDE(-dx), after = CELL_BESIDE(dx), lesser = LESSER(before, after);
            chord[k] = LESSER(chord[k], lesser);
          }
        }
        UNROLL for (int side = -1; side <= 1; side += 2) {
          const int i = y + side * dy - top;
          if (dx > 0 && i >= 0 && i <= bottom - top) FOR_EACH_DISC_CELL least[i][k] = LESSER(least[i][k], chord[k]);
        }
      }
    }
  }
  for (int y = top; y <= bottom; y++) {
    for (int k = 0, left = x; k < DISC_CELLS && left < size.x; k++, left += LANES) {
      const size_t at = (size_t)(z * size.y + y) * size.x + left;
      const CELL(T) own = load_input(src + at, size.x - left);
      const CELL(T) found = greatest ? MIRRORED(least[y - top][k]) : least[y - top][k];
      store_input(dst + at, size.x - left, IS_NAN_CELL(own) ? own : found);
    }
  }
}
