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

// The derivatives along x, y and z in a volume, each smoothed by 1, 2, 1 along the other two axes.
INLINE void gradient_in_volume(Floats *slopes, global const T *src, Strip strip, int dy, int depth) {
  const Floats own = load_floats(src + slice_start(strip, 0, depth), strip, 0, dy);
  slopes[0] = slopes[1] = slopes[2] = 0;
  for (int line = 0; line < 9; line++) {
    const int y = line % 3 - 1, z = line / 3 - 1, weight_y = 2 - y * y, weight_z = 2 - z * z;
    Floats row[3];
    UNROLL for (int i = 0; i < 3; i++) row[i] = load_or(src + slice_start(strip, z, depth), strip, i - 1, dy + y, own);
    const Floats sum = row[0] + 2 * row[1] + row[2];
    slopes[0] += (float)(weight_y * weight_z) * (row[2] - row[0]);
    if (y) slopes[1] += (float)(y * weight_z) * sum;
    if (z) slopes[2] += (float)(z * weight_y) * sum;
  }
}
