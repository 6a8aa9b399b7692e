// @title Gain and gamma
// @group Point and colour
// @about Changes brightness and contrast: multiplies, adds an offset, and lifts the dark tones by a gamma above 1.
//
// @arg gain = 1 [0.0..4.0]
// @arg offset = 0 [-white..white]
// @arg gamma = 2.2 [0.2..5]
// @arg full_scale = white
// @require gamma > 0 && full_scale > 0 "gamma and full_scale must be above 0"
//
// @param T = sample_type
// @param CHANNELS = channels
// @arg src = input(packed)
// @global width * channels, height
// @local up to 64, 2
// @round local
// @halo 0
#include "library/sample.h"

kernel void gain_gamma(global const T *src, global T *dst, int width, int height, float gain, float offset, float gamma,
                       float full_scale) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width * CHANNELS || y >= height) return;
  const int at = y * width * CHANNELS + x;
  float value = gain * src[at] + offset;
  // The curve is mirrored below 0, where a power has no value.
  if (gamma != 1) value = copysign(full_scale * powr(fabs(value) / full_scale, 1 / gamma), value);
  dst[at] = x % CHANNELS < COLOURS ? to_sample(value) : src[at];
}
