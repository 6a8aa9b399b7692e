// @title Projection
// @group Geometry
// @about Flattens an axis, by default z, to its mean, sum, minimum, maximum or standard deviation.
//
// Along y the result's rows are the slices. So they are along x, and its columns are then the input's rows.
//
// @param X = 0
// @param Y = 1
// @param Z = 2
// @param TIME = 3
// @param CHANNEL = 4
// @let axis = Z [X, Y, Z, TIME, CHANNEL]
// @arg reduction = MEAN
// @require axis == X || axis == Y || axis == Z || axis == TIME || axis == CHANNEL "axis must be X, Y, Z, TIME or CHANNEL"
//
// @axes xyz
// @param T = sample_type
// @param CHANNELS = channels
// @arg src = input(packed)
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @local up to 64, 2
// @round local
#include "library/summary.h"

// @pass space project
// @when axis != TIME && axis != CHANNEL
// @arg dst = output(axis == X ? height : width, axis == Z ? height : depth, rescaled)
// @arg size = [width(dst), height(dst), axis == X ? width : axis == Y ? height : depth]
// @arg steps = [axis == X ? width : 1, axis == Z ? width : width * height, axis == X ? 1 : axis == Y ? width : width * height]
// @spacing axis == X ? pixel_height : pixel_width, axis == Z ? pixel_height : pixel_depth, 0
// @halo axis == Z ? 0 : NAN
// @global width(dst) * channels, height(dst)
kernel void project(global const T *src, global float *dst, int3 size, int3 steps, Reduction reduction, Real slope,
                    Real intercept) {
  const int x = get_global_id(0), y = get_global_id(1), channel = x % CHANNELS;
  if (x >= size.x * CHANNELS || y >= size.y) return;
  src += (size_t)(x / CHANNELS * steps.x + y * steps.y) * CHANNELS + channel;
  const Summary none = {0}, line = extended(none, src, 0, size.z * steps.z * CHANNELS, steps.z * CHANNELS);
  dst[y * size.x * CHANNELS + x] = reduced(rescaled(line, slope, intercept), channel < COLOURS ? reduction : MEAN);
}

// Time points and stains come one after another. Each pixel keeps its count, its sum or extreme, and the sum of its
// squared differences from the mean.
//
// @pass time accumulate
// @when axis == TIME
// @reduces time
#include "library/accumulate-pass.h"
// @pass stains accumulate
// @when axis == CHANNEL
// @reduces channel
// @require channels == 1 "CHANNEL reduces stains. For colour there is the entry grey"
#include "library/accumulate-pass.h"
kernel void accumulate(global const T *src, global float *dst, global int *counts, global Real *values,
                       global Real *squares, global const int *last_counts, global const Real *last_values,
                       global const Real *last_squares, int samples, Reduction reduction, Real slope, Real intercept) {
  const int at = get_global_id(0);
  if (at >= samples) return;
  if (at % CHANNELS >= COLOURS) reduction = MEAN;
  const Real sample = src[at] * slope + intercept;
  int count = last_counts[at];
  Real value = last_values[at], square = last_squares[at];
  if (isfinite(sample)) {
    if (count) square += (sample - value / count) * (sample - value / count) * count / (count + 1);
    if (reduction == MINIMUM) value = count ? min(value, sample) : sample;
    else if (reduction == MAXIMUM) value = count ? max(value, sample) : sample;
    else value += sample;
    count++;
  }
  counts[at] = count, values[at] = value, squares[at] = square;
  const Real result = reduction == MEAN ? value / count : reduction == DEVIATION ? sqrt(square / count) : value;
  dst[at] = count || reduction == SUM ? result : NAN;
}
