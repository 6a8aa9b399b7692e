// Reads a picture between its pixels. Whole coordinates are the pixels' centres, and the border is replicated.
#pragma once
#include "strip.h"

INLINE Floats gather(global const T *src, Ints indices) {
  int at[RUN];
  LANE lanes[RUN];
  TO_LANES(indices, at);
  UNROLL for (int i = 0; i < RUN; i++) lanes[i] = src[(uint)at[i]];
  return to_floats(FROM_LANES(lanes));
}

// Where a coordinate falls between two pixels of one axis.
typedef struct {
  Ints before;
  Floats fraction;
} Between;

INLINE Between between(Floats coordinate, int size) {
  // The comparison also puts NaN inside the picture.
  coordinate = min(select((Floats)0, coordinate, coordinate > 0), size - 1.0f);
  // Oclgrind gets the minimum of an integer vector and a scalar wrong.
  const Ints before = min(CONVERT(int)(coordinate), (Ints)max(size - 2, 0));
  const Between result = {before, coordinate - CONVERT(float)(before)};
  return result;
}

INLINE Floats blend(Floats a, Floats b, Floats fraction) {
  return a + (b - a) * fraction;
}

// NaN where the nearest of the four pixels is, and else the weighted mean of those that are not.
RARE Floats bilinear_with_gaps(global const T *src, Ints at, int right, int down, Floats across, Floats below) {
  const Ints nearest = at + ((across >= 0.5f) & right) + ((below >= 0.5f) & down);
  Floats sum = 0, total = 0;
  for (int i = 0; i < 4; i++) {
    const Floats values = gather(src + i % 2 * right + i / 2 * down, at);
    const Floats weight = (i % 2 ? across : 1 - across) * (i / 2 ? below : 1 - below);
    const Ints counts = (weight > 0) & ~isnan(values);
    sum += select((Floats)0, weight * values, counts);
    total += select((Floats)0, weight, counts);
  }
  return select(sum / total, (Floats)NAN, isnan(gather(src, nearest)));
}

INLINE Floats bilinear(global const T *src, int width, int height, Between x, Between y, Ints channel) {
  const Ints at = (y.before * width + x.before) * CHANNELS + channel;
  const int right = width > 1 ? CHANNELS : 0, down = height > 1 ? width * CHANNELS : 0;
  const Floats upper = blend(gather(src, at), gather(src + right, at), x.fraction);
  const Floats lower = blend(gather(src + down, at), gather(src + down + right, at), x.fraction);
  const Floats blended = blend(upper, lower, y.fraction);
  if (ANY_NAN_LANE(blended)) return bilinear_with_gaps(src, at, right, down, x.fraction, y.fraction);
  return blended;
}
