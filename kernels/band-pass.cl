// @title Band-pass
// @group Frequencies
// @about Keeps the waves that are longer than one length and shorter than another: it removes noise and uneven light.
//
// Two Butterworth filters, which let half through at `shortest` and at `longest`. A length of 0 leaves its filter out.
// The border is replicated as far as `margin`, beyond which the picture repeats.
//
// @let shortest = 3.0 [0..50]
// @let longest = 40.0 [0..500]
// @let order = 2 [1..10]
// @let margin = max(shortest, longest)
// @let physical = 0 [0, 1]
#include "library/fourier.h"
#include "library/calibrated.h"
// @require shortest >= 0 && (longest == 0 || longest > shortest) "shortest must not be below 0, and longest must be above it, or 0"
// @require order >= 1 && order <= 64 && order == floor(order) "the order must be a whole number from 1 to 64"
// @require margin >= 0 "the margin must not be below 0"
// @arg step_x = physical ? pixel_width : 1
// @arg step_y = physical ? pixel_height : 1
// @arg step_z = physical && depth > 1 ? pixel_depth : 1

#define PAD_X +2 * (width > 1) * (int)min(width, ceil(margin / (physical ? pixel_width : 1)))
#define PAD_Y +2 * (height > 1) * (int)min(height, ceil(margin / (physical ? pixel_height : 1)))
#define PAD_Z +2 * (depth > 1 ? (int)min(depth, ceil(margin / (physical ? pixel_depth : 1))) : 0)
// @arg sizes = [width ${PAD_X}, height ${PAD_Y}, depth ${PAD_Z}]
// @require 1.0 * (width ${PAD_X}) * (height ${PAD_Y}) * (depth ${PAD_Z}) < 1 << 31 "with its margin, the picture may have 2,147,483,647 pixels"

// Opens a kernel that has a work-item for each voxel of the picture with its margin.
#define THIS_PLACE                                                                                 \
  const int3 at = (int3)(get_global_id(0), get_global_id(1) % sizes.y, get_global_id(1) / sizes.y); \
  if (at.x >= sizes.x || at.z >= sizes.z) return;                                                   \
  const int i = (at.z * sizes.y + at.y) * sizes.x + at.x

#define PICTURE input(grey)
#include "library/scale-pass.h"

// The filter keeps real and imaginary parts apart, so the second can tell how much weight lies on gaps. Both go up to 1,
// or the rounding of one would drown the other.
//
// @pass padded add_margin
// @arg src = input(grey)
// @arg bits = scale.bits
// @arg dst = output((width ${PAD_X}) * (height ${PAD_Y}) * (depth ${PAD_Z}), fill=none)
// @global width ${PAD_X}, (height ${PAD_Y}) * (depth ${PAD_Z})
kernel void add_margin(global const float *src, global const uint *bits, global float2 *dst, int width, int height,
                       int depth, int3 sizes) {
  THIS_PLACE;
  const int3 own = (int3)(width, height, depth), from = clamp(at - (sizes - own) / 2, (int3)0, own - 1);
  const float value = src[(from.z * height + from.y) * width + from.x];
  dst[i] = isfinite(value) ? (float2)(value / as_float(*bits), 0) : (float2)(0, 1);
}
#define STAGE waves
#define FROM padded.dst
#include "library/fourier-passes.h"

// On a CPU, pown would take longer than the transform.
INLINE float power(float base, int order) {
  float product = 1;
  UNROLL for (int bit = 1; bit <= 64; bit *= 2, base *= base) product *= order & bit ? base : 1;
  return product;
}

// The way back is the same transform, between conjugates.
//
// @pass band keep_band
// @arg waves = waves.dst
// @arg dst = output(count(waves), fill=none)
// @global width ${PAD_X}, (height ${PAD_Y}) * (depth ${PAD_Z})
kernel void keep_band(global const float2 *waves, global float2 *dst, int3 sizes, float step_x, float step_y, float step_z,
                      float shortest, float longest, int order) {
  THIS_PLACE;
  const float along_x = about_zero(at.x, sizes.x) / (step_x * sizes.x), along_y = about_zero(at.y, sizes.y) / (step_y * sizes.y);
  const float along_z = about_zero(at.z, sizes.z) / (step_z * sizes.z);
  const float square = along_x * along_x + along_y * along_y + along_z * along_z;
  const float low_pass = 1 / (1 + power(square * shortest * shortest, order));
  const float high_pass = longest > 0 ? 1 - 1 / (1 + power(square * longest * longest, order)) : 1;
  dst[i] = conjugate(waves[i]) * (low_pass * high_pass / (sizes.x * sizes.y * sizes.z));
}
#define STAGE back
#define FROM band.dst
#include "library/fourier-passes.h"

// A pixel stands in for the gaps around it.
//
// @pass filtered drop_margin
// @arg src = input(grey)
// @arg bits = scale.bits
// @arg waves = back.dst
// @arg dst = output(width, height, depth, fill=none)
kernel void drop_margin(global const float *src, global const uint *bits, global const float2 *waves, global float *dst,
                        int width, int height, int depth, int3 sizes) {
  THIS_VOXEL;
  const int3 from = (int3)(x, y, z) + (sizes - (int3)(width, height, depth)) / 2;
  const float2 wave = conjugate(waves[(from.z * sizes.y + from.y) * sizes.x + from.x]);
  dst[i] = isfinite(src[i]) ? wave.x * as_float(*bits) + wave.y * src[i] : src[i];
}
