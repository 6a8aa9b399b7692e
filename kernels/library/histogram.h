// Counts a grey picture's values into BINS bins of equal width, in two passes: find_range and count_values.
// The bins reach from LOW to HIGH. Where these are equal or not defined, they cover all that 8 or 16 bits can hold,
// or else the picture's own least to greatest value. With WHOLE_BINS defined, wider integers get a bin for each value if
// those are few enough.
#pragma once
#include "order.h"
#include "run.h"

#ifndef LOW
#define LOW 0
#define HIGH 0
#endif
#define IS_STATED (LOW != HIGH)
#define IS_MEASURED (!IS_STATED && BITS(T) > 16)
#define HAS_BIN_FOR_EACH_VALUE (!IS_STATED && BITS(T) <= 16 && BINS == 1L << BITS(T) % 64)

// range[0] is inverted, so that both start at 0 and only grow.
kernel void find_range(global const T *src, global uint *range, int pixels) {
  float least = IS_STATED ? LOW : IS_MEASURED ? INFINITY : LOWEST(T);
  float greatest = IS_STATED ? HIGH : IS_MEASURED ? -INFINITY : HIGHEST(T) + 1.0f;
  for (int i = get_global_id(0); IS_MEASURED && i < pixels; i += get_global_size(0)) {
    const float value = src[i];
    if (isfinite(value)) least = min(least, value), greatest = max(greatest, value);
  }
#if BITS(T) > 16
  atomic_max(&range[0], ~key_of(least));
  atomic_max(&range[1], key_of(greatest));
#else
  if (get_global_id(0) == 0) range[0] = ~key_of(least), range[1] = key_of(greatest);
#endif
}

typedef struct {
  Real low, high, per_unit;
  bool is_whole; // a bin for each value
} Bins;

INLINE Bins bins_of(global const uint *range) {
  const Real low = value_of(~range[0]), greatest = value_of(range[1]);
#ifdef WHOLE_BINS
  const bool fits = IS_MEASURED && !FLOATING && greatest - low < BINS;
#else
  const bool fits = false;
#endif
  const Real high = fits ? low + BINS : greatest;
  const Bins bins = {low, high, high > low ? BINS / (high - low) : 0, HAS_BIN_FOR_EACH_VALUE || fits};
  return bins;
}

// Where a bin starts. It takes fractions too.
INLINE Real edge_of(Bins bins, Real bin) {
  return bins.low + bin * (bins.high - bins.low) / BINS;
}

// The last bin includes its upper edge. NaN and values outside the range give -1.
INLINE int bin_of(Bins bins, LANE value) {
  if (HAS_BIN_FOR_EACH_VALUE) return value - LOWEST(T);
  const Real rounded = (float)value;
  return rounded >= bins.low && rounded <= bins.high ? min((int)((rounded - bins.low) * bins.per_unit), BINS - 1) : -1;
}

// Work-items that all add to global memory queue up there, so each group counts for itself where its bins fit.
#ifndef LOCAL_BINS
#define LOCAL_BINS 4096
#endif
#define OWN_BINS (BINS <= LOCAL_BINS ? BINS : 0)

INLINE void count(Bins bins, LANE value, local uint *own, global uint *counts) {
  const int bin = bin_of(bins, value);
  if (!HAS_BIN_FOR_EACH_VALUE && bin < 0) return;
  if (!OWN_BINS) atomic_inc(&counts[bin]);
  else if (!GPU && get_local_size(0) == 1) own[bin]++;
  else atomic_inc(&own[bin]);
}

// A group takes one stretch of the picture. On a CPU it is best made of one work-item, which then needs no atomics.
kernel void count_values(global const T *restrict src, global const uint *range, global uint *counts, int pixels) {
  local uint own[OWN_BINS + 1];
  const int item = get_local_id(0), items = get_local_size(0);
  for (int bin = item; bin < OWN_BINS; bin += items) own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const Bins bins = bins_of(range);
  const int runs = pixels / RUN, each = runs / get_num_groups(0) + 1, start = get_group_id(0) * each;
  for (int run = start + item; run < min(start + each, runs); run += items) {
    global const T *samples = src + run * RUN;
    UNROLL for (int i = 0; i < RUN; i++) count(bins, GPU ? aligned_sample(samples, i) : samples[i], own, counts);
  }
  if (get_global_id(0) == 0)
    for (int i = runs * RUN; i < pixels; i++) count(bins, src[i], own, counts);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = item; bin < OWN_BINS; bin += items)
    if (own[bin]) atomic_add(&counts[bin], own[bin]);
}
