// @title Bilateral filter
// @group Filters
// @about Smooths and keeps edges: a neighbour counts the less, the farther and the more different it is.
//
// The neighbours lie in a disc. Two colours differ by the sum of their channels' differences.
//
// @let radius = 4 [1..15]
// @arg sigma_space = 3 [0.5..15]
// @arg sigma_value = white * 40.0 / 255 [0..white]
// @require radius >= 0 && radius <= 64 && radius == (int)radius "radius must be a whole number from 0 to 64"
// @require sigma_space > 0 && sigma_value >= 0 "sigma_space must be above 0, and sigma_value at least 0"
//
// @param RADIUS = radius
// @param T = sample_type
// @param CHANNELS = channels
// @param GPU = is_gpu
// @param RUN = GPU ? 4 : 16 [4, 8, 16]
// @param ROWS = 1
// @param ALIGNED = GPU && width % RUN == 0
// @arg src = input(packed)
// @arg dst = output(stored)
// @global (width + RUN - 1) / RUN, (height + ROWS - 1) / ROWS
// @local up to 32, 4
// @round local
#include "library/strip.h"

// The weight needs all channels of a pixel in one lane, so here a strip counts pixels, and channels are taken apart.
INLINE Floats load_channel(global const T *src, Strip strip, int dx, int dy, int c) {
#if CHANNELS == 1 && GPU
  return load_floats(src, strip, dx, dy);
#elif CHANNELS == 1
  return to_floats(load_by_sample(row_of(src, strip, dy), strip.x + dx, strip.length));
#else
  LANE lanes[RUN];
  UNROLL for (int i = 0; i < RUN; i++)
    lanes[i] = src[nearest_pixel(strip.x + i + dx, strip.y + dy, strip.length, strip.height) * CHANNELS + c];
  return to_floats(FROM_LANES(lanes));
#endif
}

INLINE void store_channel(global T *dst, Strip strip, int dy, int c, Result values) {
#if CHANNELS == 1
  store(dst, strip, dy, values);
#else
  OUT_LANE lanes[RUN];
  TO_LANES(values, lanes);
  UNROLL for (int i = 0; i < RUN; i++) {
    const int x = strip.x + i, y = strip.y + dy;
    if (x < strip.length && y < strip.height) dst[(y * strip.length + x) * CHANNELS + c] = lanes[i];
  }
#endif
}

// 2^x for x <= 0. A GPU has an instruction for it. On a CPU the whole part goes straight into the float's exponent.
INLINE Floats power_of_two(Floats x) {
#if GPU
  return native_exp2(x);
#else
  x = max(x, -64.0f);
  const Floats shifted = x + ROUNDER, f = (x - CONVERT(float)(VECTOR(as_int)(shifted) - as_int(ROUNDER))) * M_LN2_F;
  const Floats series = 1 + f * (1 + f * (1 / 2.0f + f * (1 / 6.0f + f * (1 / 24.0f + f * (1 / 120.0f)))));
  return VECTOR(as_float)(VECTOR(as_int)(series) + (VECTOR(as_int)(shifted) << 23));
#endif
}

#if GPU && RADIUS <= 5 && CHANNELS == 1
#define UNROLL_DISC UNROLL
#else
#define UNROLL_DISC _Pragma("unroll 1")
#endif

kernel void bilateral(global const T *restrict src, global T *restrict dst, int width, int height, float sigma_space,
                      float sigma_value) {
  const Strip strip = this_strip(width, height);
  if (is_outside(strip)) return;
  const float by_distance = -0.5f * M_LOG2E_F / (sigma_space * sigma_space);
  const float by_difference = max(-0.5f * M_LOG2E_F / (sigma_value * sigma_value), -FLT_MAX);
  for (int row = 0; row < ROWS; row++) {
    Floats centre[CHANNELS], sums[CHANNELS], total = 1;
    UNROLL for (int c = 0; c < CHANNELS; c++) sums[c] = centre[c] = load_channel(src, strip, 0, row, c);
    UNROLL_DISC for (int dy = -RADIUS; dy <= RADIUS; dy++) {
      UNROLL_DISC for (int dx = -RADIUS; dx <= RADIUS; dx++) {
        const int squared = dx * dx + dy * dy;
        if (squared == 0 || squared > RADIUS * RADIUS) continue;
        Floats values[CHANNELS];
        UNROLL for (int c = 0; c < CHANNELS; c++) values[c] = load_channel(src, strip, dx, row + dy, c);
        Floats difference = fabs(values[0] - centre[0]);
        UNROLL for (int c = 1; c < COLOURS; c++) difference += fabs(values[c] - centre[c]);
        Floats weight = power_of_two(difference * difference * by_difference + squared * by_distance);
#if FLOATING
        // An infinite difference has no weight, and neither has a pixel with NaN.
        Ints is_out = !isfinite(difference);
        if (COLOURS < CHANNELS) is_out |= isnan(values[CHANNELS - 1]);
        weight = select(weight, (Floats)0, is_out);
        UNROLL for (int c = 0; c < CHANNELS; c++) values[c] = select(values[c], (Floats)0, is_out);
#endif
        UNROLL for (int c = 0; c < CHANNELS; c++) sums[c] += weight * values[c];
        total += weight;
      }
    }
    UNROLL for (int c = 0; c < CHANNELS; c++) store_channel(dst, strip, row, c, rounded(sums[c] / total));
  }
}
