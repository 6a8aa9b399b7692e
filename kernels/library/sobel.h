// Sobel's 3×3 derivatives, row after row down a strip.
#pragma once
#ifndef RADIUS
#define RADIUS 1
#endif
#include "strip.h"

typedef struct {
  Floats x, y;
} Gradient;

// Of the last two rows: right minus left, and left + 2 * middle + right.
typedef struct {
  Floats slope[2], sum[2];
} SobelRows;

RARE Gradient gradient_with_gaps(global const T *src, Strip strip, int dx, int dy) {
  const Floats own = load_floats(src, strip, dx, dy);
  Floats slope[3], sum[3];
  for (int i = 0; i < 3; i++) {
    const Floats left = load_or(src, strip, dx - 1, dy + i - 1, own);
    const Floats right = load_or(src, strip, dx + 1, dy + i - 1, own);
    slope[i] = right - left, sum[i] = left + 2 * load_or(src, strip, dx, dy + i - 1, own) + right;
  }
  const Gradient gradient = {slope[0] + 2 * slope[1] + slope[2], sum[2] - sum[0]};
  return gradient;
}

// Takes in row dy and gives the gradient of the row above it, dx pixels to the right. The first two calls only fill `rows`.
INLINE Gradient next_gradient(SobelRows *rows, global const T *src, Strip strip, int dx, int dy) {
  const Floats left = load_floats(src, strip, dx - 1, dy), right = load_floats(src, strip, dx + 1, dy);
  const Floats slope = right - left, sum = left + 2 * load_floats(src, strip, dx, dy) + right;
  const Gradient gradient = {rows->slope[0] + 2 * rows->slope[1] + slope, sum - rows->sum[0]};
  rows->slope[0] = rows->slope[1];
  rows->slope[1] = slope;
  rows->sum[0] = rows->sum[1];
  rows->sum[1] = sum;
  if (ANY_NAN_LANE(gradient.y + rows->sum[0])) return gradient_with_gaps(src, strip, dx, dy - 1);
  return gradient;
}
