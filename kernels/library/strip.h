// Fast access to a picture. A work-item owns a strip, RUN samples wide and ROWS rows tall, and computes on whole
// runs as vectors. Channels stay interleaved: the pixel to the right is simply CHANNELS samples further on.
//
// Beside those of run.h, a source that includes this defines
//   ROWS     1 or more
//   ALIGNED  whether, on a GPU, every row is a whole number of runs
//   RADIUS   how far a filter reaches, if it is one
#pragma once
#include "run.h"

#ifndef RADIUS
#define RADIUS 0
#endif
#ifndef ROWS
#define ROWS 2
#endif
#ifndef ALIGNED
#define ALIGNED 0
#endif

// Arrays stay in registers only where the loops over them are unrolled. Past these sizes that costs more than it gains.
#define TAPS_UNROLLED (RADIUS <= (GPU ? 64 : 12))
#if TAPS_UNROLLED
#define UNROLL_TAPS UNROLL
#else
#define UNROLL_TAPS
#endif
#if GPU && RADIUS <= 2 && ROWS <= 16
#define UNROLL_ROWS UNROLL
#else
#define UNROLL_ROWS
#endif
// Few strips lie on the border, so their code is kept short. A GPU still needs several loads under way at once.
#if GPU
#define UNROLL_BORDER _Pragma("unroll 5")
#else
#define UNROLL_BORDER _Pragma("unroll 1")
#endif

typedef struct {
  int x, y;   // of its first sample
  int length; // of a row, in samples
  int height;
  bool is_inner; // no filter reaches past either end of its rows
} Strip;

INLINE Strip this_strip(int length, int height) {
  const int x = get_global_id(0) * RUN, reach = RADIUS * CHANNELS;
  const Strip strip = {x, get_global_id(1) * ROWS, length, height, x >= reach && x + RUN + reach <= length};
  return strip;
}

INLINE bool is_outside(Strip strip) {
  return strip.x >= strip.length || strip.y >= strip.height;
}

// The position in its row of each sample of the strip.
INLINE Ints columns_of(Strip strip) {
  int lanes[RUN];
  UNROLL for (int i = 0; i < RUN; i++) lanes[i] = strip.x + i;
  return FROM_LANES(lanes);
}

// -1 in the lanes of every other pixel. Two neighbours' windows differ in one sample each. Where both begin with what
// they share, a GPU's compiler computes that once.
INLINE Ints odd_pixels(Strip strip) {
  return (columns_of(strip) - strip.x) / CHANNELS % 2 != 0;
}

INLINE Run load_by_sample(global const T *row, int x, int length) {
  if (!GPU && x >= 0 && x + RUN <= length) return load_unaligned(row + x);
  LANE lanes[RUN];
  for (int i = 0; i < RUN; i++) lanes[i] = row[replicated(x + i, length)];
  return FROM_LANES(lanes);
}

RARE Run load_at_border(global const T *row, int x, int length) {
  return load_by_sample(row, x, length);
}

INLINE global const T *row_of(global const T *src, Strip strip, int dy) {
  return src + (size_t)clamp(strip.y + dy, 0, strip.height - 1) * strip.length;
}

// In a volume, whose slices are dimension 2 of the launch: where the one dz further on starts.
INLINE size_t slice_start(Strip strip, int dz, int depth) {
  return (size_t)clamp((int)get_global_id(2) + dz, 0, depth - 1) * strip.height * strip.length;
}

// The run that lies dx pixels to the right of an inner strip and dy rows below its top.
INLINE Run load_inner(global const T *src, Strip strip, int dx, int dy) {
  global const T *own = row_of(src, strip, dy) + strip.x;
#if GPU
  // A GPU splits an unaligned vector load into single samples, so a shifted run is put together from aligned ones.
  LANE lanes[RUN];
  UNROLL for (int i = 0; i < RUN; i++) {
    const int at = i + dx * CHANNELS;
    lanes[i] = ALIGNED && TAPS_UNROLLED ? aligned_sample(own + (at & -RUN), at & (RUN - 1)) : own[at];
  }
  return FROM_LANES(lanes);
#else
  return load_unaligned(own + dx * CHANNELS);
#endif
}

// The same for any strip, with the border replicated.
INLINE Run load(global const T *src, Strip strip, int dx, int dy) {
  global const T *row = row_of(src, strip, dy);
#if GPU
  LANE lanes[RUN];
  UNROLL for (int i = 0; i < RUN; i++) {
    const int at = i + dx * CHANNELS;
    const bool is_own = ALIGNED && TAPS_UNROLLED && at >= 0 && at < RUN;
    lanes[i] = is_own ? aligned_sample(row + strip.x, at) : row[replicated(strip.x + at, strip.length)];
  }
  return FROM_LANES(lanes);
#else
  return strip.is_inner ? load_inner(src, strip, dx, dy) : load_at_border(row, strip.x + dx * CHANNELS, strip.length);
#endif
}

// Runs the statement for each dx from -RADIUS to RADIUS, with `run` loaded from there in row dy. It asks once whether
// the strip is an inner one, which is faster than load(), except for the few taps where a GPU had best not branch.
#define FOR_EACH_TAP(src, strip, dy, statement) \
  if (GPU && RADIUS <= 2) { \
    UNROLL_TAPS TAPS_BY(load(src, strip, dx, dy), statement) \
  } else if (strip.is_inner) { \
    UNROLL_TAPS TAPS_BY(load_inner(src, strip, dx, dy), statement) \
  } else if (GPU && RADIUS <= 12) { \
    UNROLL_TAPS TAPS_BY(load(src, strip, dx, dy), statement) \
  } else { \
    global const T *row = row_of(src, strip, dy); \
    UNROLL_BORDER TAPS_BY(load_by_sample(row, strip.x + dx * CHANNELS, strip.length), statement) \
  }
#define TAPS_BY(loading, statement) \
  for (int dx = -RADIUS; dx <= RADIUS; dx++) { \
    const Run run = loading; \
    statement; \
  }

INLINE Floats load_floats(global const T *src, Strip strip, int dx, int dy) {
  return to_floats(load(src, strip, dx, dy));
}

// A neighbour of `own`, which stands in for it where it is NaN. That suits weights that make no mean.
INLINE Floats load_or(global const T *src, Strip strip, int dx, int dy, Floats own) {
  const Floats values = load_floats(src, strip, dx, dy);
  return select(values, own, isnan(values) | isnan(own));
}

// Writes row dy of the strip. Whatever lies above the strip or outside the picture is dropped.
INLINE void store(global OUT *dst, Strip strip, int dy, Result values) {
  if (dy < 0 || strip.y + dy >= strip.height) return;
  global OUT *run = dst + (size_t)(strip.y + dy) * strip.length + strip.x;
  if (ALIGNED) store_aligned(run, values);
  else if (strip.is_inner || strip.x + RUN <= strip.length) store_unaligned(run, values);
  else store_first(run, values, strip.length - strip.x);
}
