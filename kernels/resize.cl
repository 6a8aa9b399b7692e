// @title Resize
// @group Geometry
// @about Scales a picture, by bilinear interpolation or to the nearest pixel.
//
// To shrink to well under half without aliasing, blur first or use block-reduce. A volume keeps its slices, unless
// scale_z or new_depth is set.
//
// @let scale = 0.5 [0.1..4]
// @arg new_width = max(1, round(width * scale))
// @arg new_height = max(1, round(height * scale))
// @let scale_z = 1.0
// @arg new_depth = depth == 1 ? 1 : max(1, round(depth * scale_z))
// @let nearest = 0 [0, 1]
// @require scale > 0 && scale_z > 0 "scale must be above 0"
//
// @param NEAREST = nearest != 0
// @param THROUGH = new_depth != depth
// @param T = sample_type
// @param CHANNELS = channels
// @param GPU = is_gpu
// @param RUN = !GPU ? 16 : CHANNELS == 1 ? 8 : 4 [4, 8, 16]
// @param ROWS = GPU ? 16 / RUN : 4 [1, 2, 4, 8]
// @arg src = input(packed)
// @arg dst = output(new_width, new_height, new_depth, stored)
// @arg depth = depth
// @arg step = [1.0 * width / new_width, 1.0 * height / new_height, 1.0 * depth / new_depth]
// @spacing pixel_width * width / new_width, pixel_height * height / new_height, pixel_depth * depth / new_depth
// @global (new_width * channels + RUN - 1) / RUN, (new_height + ROWS - 1) / ROWS, new_depth
// @local up to 32, 4
// @round local
#include "library/interpolate.h"

// The two pictures' outer edges meet, and these lie half a pixel beyond the outermost centres.
INLINE Between source_of(Ints position, float step, int size) {
  const Floats from_edge = (CONVERT(float)(position) + 0.5f) * step;
  return between(NEAREST ? floor(from_edge) : from_edge - 0.5f, size);
}

INLINE Floats sample_slice(global const T *slice, int width, int height, Between x, Between y, Ints channel) {
#if NEAREST
  const Ints column = x.before + CONVERT(int)(x.fraction), row = y.before + CONVERT(int)(y.fraction);
  return gather(slice, (row * width + column) * CHANNELS + channel);
#else
  return bilinear(slice, width, height, x, y, channel);
#endif
}

// Whether the rows are whole runs is asked at each launch, so that a new size needs no build.
INLINE void store_row(global T *dst, Strip strip, int dy, Floats values) {
  if (!GPU || strip.length % RUN) store(dst, strip, dy, rounded(values));
  else if (strip.y + dy < strip.height) store_aligned(dst + (size_t)(strip.y + dy) * strip.length + strip.x, rounded(values));
}

#define HALVED_RUNS (CHANNELS == 3 ? 3 : 2)

INLINE Ints load_ints(global const T *run, int length) {
  if (!GPU) return CONVERT(int)(load_unaligned(run));
  int lanes[RUN];
  if (CHANNELS != 3 && length % RUN == 0) UNROLL for (int i = 0; i < RUN; i++) lanes[i] = aligned_sample(run, i);
  else UNROLL for (int i = 0; i < RUN; i++) lanes[i] = run[i];
  return FROM_LANES(lanes);
}

// At exactly half, each pixel is the mean of four whose lanes are known beforehand. `phase` is the first channel.
INLINE void halve(global const T *src, global T *dst, Strip strip, int phase) {
  const int length = 2 * strip.length;
  UNROLL_ROWS for (int dy = 0; dy < ROWS; dy++) {
    global const T *upper = src + (size_t)2 * min(strip.y + dy, strip.height - 1) * length + 2 * (strip.x - phase);
    Ints pairs[HALVED_RUNS];
    int lanes[RUN];
    UNROLL for (int i = 0; i < HALVED_RUNS; i++)
      pairs[i] = load_ints(upper + i * RUN, length) + load_ints(upper + length + i * RUN, length);
    UNROLL for (int i = 0; i < RUN; i++) {
      const int at = (phase + i) / CHANNELS * 2 * CHANNELS + (phase + i) % CHANNELS;
      lanes[i] = ((int *)pairs)[at] + ((int *)pairs)[at + CHANNELS];
    }
    store_row(dst, strip, dy, CONVERT(float)(FROM_LANES(lanes)) * 0.25f);
  }
}

kernel void resize(global const T *restrict src, global T *restrict dst, int width, int height, int depth,
                   int new_width, int new_height, int new_depth, float3 step) {
  const Strip strip = this_strip(new_width * CHANNELS, new_height);
  if (is_outside(strip)) return;
  dst += slice_start(strip, 0, new_depth);
  const size_t slice = (size_t)width * height * CHANNELS;
  const Between z = source_of(get_global_id(2), step.z, depth);
  src += (THROUGH ? z.before.s0 : get_global_id(2)) * slice;

#if BITS(T) <= 16 && CHANNELS <= 4 && !NEAREST && !THROUGH
  if (width == 2 * new_width && height == 2 * new_height && 2 * strip.x + HALVED_RUNS * RUN <= width * CHANNELS) {
    if (strip.x % CHANNELS == 0) halve(src, dst, strip, 0);
    else if (strip.x % CHANNELS == 1) halve(src, dst, strip, 1);
    else halve(src, dst, strip, 2);
    return;
  }
#endif

  const Ints columns = columns_of(strip), channel = columns % CHANNELS;
  const Between x = source_of(columns / CHANNELS, step.x, width);
  UNROLL_ROWS for (int dy = 0; dy < ROWS; dy++) {
    const Between y = source_of(strip.y + dy, step.y, height);
    Floats values = sample_slice(src, width, height, x, y, channel);
    if (THROUGH && z.fraction.s0 > 0) {
      const Floats next = sample_slice(src + slice, width, height, x, y, channel);
      const Floats nearer = z.fraction < 0.5f ? values : next, blended = blend(values, next, z.fraction);
      values = NEAREST ? next : select(blended, nearer, isnan(blended));
    }
    store_row(dst, strip, dy, values);
  }
}
