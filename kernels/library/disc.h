// The least or the greatest value in a disc or a ball, channel by channel.
#pragma once
#include "cells.h"
#include "footprint.h"

#define DISC_ROWS 32

// Turns the order of values round, or back.
#if FLOATING
#define MIRRORED(cell) (-(cell))
#else
#define MIRRORED(cell) (~(cell))
#endif

// A work-item takes DISC_ROWS rows. In each row that they reach it widens one chord step by step, and hands it to the
// results whose discs are that wide there.
kernel void extreme_of_disc(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                            global const int *restrict chords, int greatest) {
  const int x = get_global_id(0) * LANES, top = get_global_id(1) * DISC_ROWS, z = get_global_id(2);
  const int bottom = min(top + DISC_ROWS, size.y) - 1;
  if (x >= size.x || top >= size.y) return;
  CELL(T) least[DISC_ROWS];
  for (int i = 0; i < DISC_ROWS; i++) least[i] = GREATEST_SAMPLE;
  // What a replicated border would add lies in the disc already.
  for (int slice = max(z - reach.z, 0); slice <= min(z + reach.z, size.z - 1); slice++) {
    for (int y = max(top - reach.y, 0); y <= min(bottom + reach.y, size.y - 1); y++) {
      global const T *row = nearest_row(src, size, y, slice);
      CELL(T) chord = GREATEST_SAMPLE;
      int dx = 0;
      for (int dy = min(reach.y, max(y - top, bottom - y)); dy >= max(0, max(top - y, y - bottom)); dy--) {
        for (; dx <= CHORD_AT(reach, dy, slice - z); dx++) {
          UNROLL for (int side = -1; side <= 1; side += 2) {
            CELL(T) cell = load_replicated(row, x + side * dx * CHANNELS, size.x);
            if (greatest) cell = MIRRORED(cell);
            chord = cell < chord ? cell : chord;
          }
        }
        if (y - dy >= top && y - dy <= bottom) least[y - dy - top] = LESSER(least[y - dy - top], chord);
        if (y + dy >= top && y + dy <= bottom) least[y + dy - top] = LESSER(least[y + dy - top], chord);
      }
    }
  }
  for (int y = top; y <= bottom; y++) {
    const size_t at = (size_t)(z * size.y + y) * size.x + x;
    const CELL(T) own = load_input(src + at, size.x - x), found = greatest ? MIRRORED(least[y - top]) : least[y - top];
    store_input(dst + at, size.x - x, IS_NAN_CELL(own) ? own : found);
  }
}
