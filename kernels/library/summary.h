// The count, sum, spread and extremes of some values. NaN and infinities are left out.
#pragma once
#include "sample.h"

// The sums are of differences from the first value, so a small spread about a large mean is not lost to rounding.
typedef struct {
  Real count, origin, sum, squares, least, greatest;
} Summary;

INLINE Summary merged(Summary a, Summary b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  const Real shift = b.origin - a.origin;
  a.squares += b.squares + shift * (2 * b.sum + shift * b.count);
  a.sum += b.sum + shift * b.count;
  a.count += b.count;
  a.least = min(a.least, b.least);
  a.greatest = max(a.greatest, b.greatest);
  return a;
}

// Takes in src[first], src[first + step] and so on, up to but not including src[end].
INLINE Summary extended(Summary s, global const T *src, int first, int end, int step) {
  for (long i = first; i < end; i += step) {
    const Real value = src[i];
    if (FLOATING && !isfinite(value)) continue;
    if (s.count == 0) s.origin = s.least = s.greatest = value;
    s.count++;
    s.sum += value - s.origin;
    s.squares += (value - s.origin) * (value - s.origin);
    s.least = min(s.least, value);
    s.greatest = max(s.greatest, value);
  }
  return s;
}

#ifndef SUMMARY_GROUP
#define SUMMARY_GROUP 64
#endif

// A smaller group takes several of the SUMMARY_GROUP shares each, so that sums are rounded alike on every device.
#define FOR_EACH_SHARE for (int share = get_local_id(0); share < SUMMARY_GROUP; share += get_local_size(0))

// All work-items of a group must call this, each with its first share, and the first gets all shares merged.
INLINE Summary merged_in_group(Summary own, local Summary *all) {
  all[get_local_id(0)] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    for (int i = 1; i < SUMMARY_GROUP; i++) own = merged(own, all[i]);
  return own;
}

// A group shares a row, so that neighbouring work-items read neighbouring pixels.
INLINE Summary summarise_row(global const T *src, int width, int y, int channel, local Summary *all) {
  const Summary none = {0};
  const int start = y * width * CHANNELS, end = start + width * CHANNELS;
  FOR_EACH_SHARE all[share] = extended(none, src, start + share * CHANNELS + channel, end, SUMMARY_GROUP * CHANNELS);
  return merged_in_group(all[get_local_id(0)], all);
}

// In the units of the picture's rescale.
INLINE Summary rescaled(Summary s, Real slope, Real intercept) {
  const Real least = s.least * slope + intercept, greatest = s.greatest * slope + intercept;
  s.origin = s.origin * slope + intercept;
  s.sum *= slope;
  s.squares *= slope * slope;
  s.least = fmin(least, greatest);
  s.greatest = fmax(least, greatest);
  return s;
}

typedef enum { MEAN, SUM, MINIMUM, MAXIMUM, DEVIATION } Reduction;

INLINE Real reduced(Summary s, Reduction reduction) {
  const Real sum = s.sum + s.origin * s.count;
  if (reduction == SUM) return sum;
  if (s.count == 0) return NAN;
  switch (reduction) {
    case MINIMUM: return s.least;
    case MAXIMUM: return s.greatest;
    case DEVIATION: return sqrt(max(s.squares - s.sum * s.sum / s.count, (Real)0) / s.count);
    default: return sum / s.count;
  }
}
