// @title Laplacian of Gaussian
// @group Spots and ridges
// @about Measures how the blurred picture curves: below 0 on bright spots, whose radius is about 1.4 sigma.
//
// With `normalise` the result is times -sigma², so that bright spots are maxima and sizes can be compared.
//
// @let sigma = 2 [0.5..25]
// @let normalise = 0 [0, 1]
#include "library/sigma-axes.h"
// @let truncate = 4.0
// @require truncate >= 1 && truncate * max(max(sigma_x, sigma_y), sigma_z) <= 512 "truncate × sigma must be from sigma to 512 pixels"
#include "library/cell-launch.h"

// Along one axis, the Gaussian's weights are bell[i] and those of its second derivative bell[i] × (a × i² + b).
// A bell that is narrower than a pixel has too few samples for that derivative, and would answer to a flat picture.
// Its weights are fitted to give 0 there, and the true curvature of a parabola.
INLINE float2 derivative_of(constant float *bell, int reach, float deviation, float weight) {
  if (deviation == 0) return 0;
  float second = deviation * deviation, fourth = 3 * second * second;
  if (deviation < 1) {
    second = fourth = 0;
    for (int i = 1; i <= reach; i++) second += 2 * bell[reach + i] * i * i, fourth += 2 * bell[reach + i] * i * i * i * i;
  }
  return (float2)(1, -second) * 2 * weight / (fourth - second * second);
}

// Both weights of the pair of places i before and after the middle, which is a pair with itself.
INLINE float2 weights_at(constant float *bell, int reach, float2 derivative, int i) {
  return bell[reach + i] * (i ? 1 : 0.5f) * (float2)(1, derivative.x * i * i + derivative.y);
}

// NaN enters as 0. With `of_gaps` it enters as 1 and all else as 0, which gives the weight that has fallen on NaN.
INLINE Values entering(CELL(T) samples, int of_gaps) {
  const Values values = TO_CELL(float)(samples);
#if FLOATING
  return isnan(values) ? (Values)of_gaps : of_gaps ? (Values)0 : values;
#else
  return values;
#endif
}

// Takes a cell of `smooth` and `curved` along one more axis, on which it lies at `place` of `count`, `step` apart.
INLINE Values filter_across(Values *blurred, global const float *smooth, global const float *curved, int lanes, int place,
                            int count, long step, constant float *bell, int reach, float deviation, float weight) {
  Values bent = *blurred = 0;
  const float2 derivative = derivative_of(bell, reach, deviation, weight);
  for (int i = reach; i >= 0; i--) {
    const float2 weights = weights_at(bell, reach, derivative, i);
    const long before = -min(i, place) * step, after = min(i, count - 1 - place) * step;
    const Values pair = load_real(smooth + before, lanes) + load_real(smooth + after, lanes);
    *blurred += weights.x * pair;
    bent += weights.y * pair + weights.x * (load_real(curved + before, lanes) + load_real(curved + after, lanes));
  }
  return bent;
}

// @pass gaps find_gaps
// @arg src = input(grey)
// @arg found = output(1)
// @halo 0
kernel void find_gaps(global const T *src, global int *found, int3 size) {
  THIS_CELL;
  if (FLOATING && ANY(IS_NAN_CELL(load_input(src + here, lanes)))) atomic_or(found, 1);
}

#define OF_GAPS 0
#include "library/laplacian-passes.h"
#undef OF_GAPS
#define OF_GAPS 1
#define STAGE gap_
#include "library/laplacian-passes.h"

kernel void filter_rows(global const T *restrict src, global const int *has_gaps, global float *restrict smooth,
                        global float *restrict curved, int3 size, int of_gaps, constant float *bell, int reach,
                        float deviation, float weight) {
  THIS_CELL;
  if (of_gaps && !*has_gaps) return;
  Values blurred = 0, bent = 0;
  const float2 derivative = derivative_of(bell, reach, deviation, weight);
  for (int i = reach; i >= 0; i--) {
    const float2 weights = weights_at(bell, reach, derivative, i);
    const Values pair = entering(load_replicated(src + here - at.x, at.x - i, size.x), of_gaps) +
                        entering(load_replicated(src + here - at.x, at.x + i, size.x), of_gaps);
    blurred += weights.x * pair, bent += weights.y * pair;
  }
  store_real(smooth + here, lanes, blurred), store_real(curved + here, lanes, bent);
}

kernel void filter_slices(global const float *restrict flat_smooth, global const float *restrict flat_curved,
                          global const int *has_gaps, global float *restrict smooth, global float *restrict curved,
                          int3 size, int of_gaps, constant float *bell, int reach, float deviation, float weight) {
  THIS_CELL;
  if (of_gaps && !*has_gaps) return;
  Values blurred;
  const Values bent = filter_across(&blurred, flat_smooth + here, flat_curved + here, lanes, at.z, size.z,
                                    (long)size.x * size.y, bell, reach, deviation, weight);
  store_real(smooth + here, lanes, blurred), store_real(curved + here, lanes, bent);
}

// @pass laplacian filter_columns
#define AXIS y
#define PIXEL_SIDE pixel_height
#include "library/laplacian-axis.h"
// @arg src = input(grey)
// @arg smooth = slices.smooth
// @arg curved = slices.curved
// @arg gap_smooth = gap_slices.smooth
// @arg gap_curved = gap_slices.curved
// @arg dst = output(width, height, depth)
// @halo 0, reach, 0
kernel void filter_columns(global const T *src, global const int *has_gaps, global const float *smooth,
                           global const float *curved, global const float *gap_smooth, global const float *gap_curved,
                           global float *restrict dst, int3 size, constant float *bell, int reach, float deviation,
                           float weight) {
  THIS_CELL;
  Values blurred;
#define DOWN(smooth, curved) \
  filter_across(&blurred, smooth + here, curved + here, lanes, at.y, size.y, size.x, bell, reach, deviation, weight)
  Values sum = DOWN(smooth, curved);
#if FLOATING
  // The middle pixel stands in for each NaN, and one that is NaN itself stays so.
  if (*has_gaps) sum += TO_CELL(float)(load_input(src + here, lanes)) * DOWN(gap_smooth, gap_curved);
#endif
  store_real(dst + here, lanes, sum);
}
