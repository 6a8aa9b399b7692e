// The kernels of shift-passes.h, for the top of a source. They keep a shift as three numbers of steps.
//
// @shared
// @let smoothing = 1.0 [0..5]
// @require smoothing >= 0 "smoothing must not be below 0"
// @param VOLUME = depth > 1
#include "fourier.h"

#define STEPS_PER_PIXEL 20
// Over this many pixels, a picture fades in from the border of what it shares with the other.
#define FADE 8

typedef struct {
#if VOLUME
  Real shift_x, shift_y, shift_z;
#else
  Real shift_x, shift_y;
#endif
} Shift;

INLINE void set_shift(global Shift *shift, int3 steps) {
  shift->shift_x = (Real)steps.x / STEPS_PER_PIXEL, shift->shift_y = (Real)steps.y / STEPS_PER_PIXEL;
#if VOLUME
  shift->shift_z = (Real)steps.z / STEPS_PER_PIXEL;
#endif
}

INLINE float slope_at(global const float *sample, int at, int length, int stride) {
  const float slope = sample[at + 1 < length ? stride : 0] - sample[at ? -stride : 0];
  return isfinite(slope) ? slope : 0;
}

// Pictures are compared by their slopes, in which uneven light and the jump from one border to the other count for nothing.
INLINE float2 slopes_at(global const float *sample, int3 at, int3 sizes) {
  return (float2)(slope_at(sample, at.x, sizes.x, 1), slope_at(sample, at.y, sizes.y, sizes.x)) +
         M_SQRT1_2_F * slope_at(sample, at.z, sizes.z, sizes.x * sizes.y);
}

INLINE float share_at(int3 at, int3 sizes, float3 shift) {
  const float3 middle = convert_float3(at) + 0.5f;
  const float3 inside = fmin(middle - fmax(shift, 0), convert_float3(sizes) + fmin(shift, 0) - middle);
  const float3 shares = smoothstep((float3)0, (float3)FADE, inside);
  return shares.x * shares.y * shares.z;
}

// With `steps`, only of what both pictures show.
kernel void take_slopes(global const float *src, global const float *reference, global const int *steps,
                        global float2 *own, global float2 *other, int width, int height, int depth) {
  THIS_VOXEL;
  const int3 at = (int3)(x, y, z), sizes = (int3)(width, height, depth);
  const float3 shift = steps ? convert_float3(vload3(0, steps)) / STEPS_PER_PIXEL : 0;
  own[i] = slopes_at(src + i, at, sizes) * (steps ? share_at(at, sizes, shift) : 1);
  other[i] = slopes_at(reference + i, at, sizes) * (steps ? share_at(at, sizes, -shift) : 1);
}

// The transform of this is the cross-correlation of the smoothed slopes. It is scaled so that no sum overflows.
kernel void cross_spectrum(global const float2 *own, global const float2 *other, global float2 *dst, int width,
                           int height, int depth, float smoothing) {
  THIS_VOXEL;
  const float voxels = (float)width * height * depth;
  const float2 frequency = 2 * M_PI_F * smoothing * (float2)(about_zero(x, width), about_zero(y, height)) / (float2)(width, height);
  dst[i] = times(conjugate(own[i]) / voxels, other[i] / voxels) * exp(-dot(frequency, frequency));
}

INLINE int best_of(global const float2 *values, int first, int end) {
  int best = first;
  ROLLED for (int i = first; i < end; i++) best = values[i].x > values[best].x ? i : best;
  return best;
}

kernel void best_in_rows(global const float2 *correlation, global int *best, int width, int rows) {
  const int row = get_global_id(0);
  if (row < rows) best[row] = best_of(correlation, row * width, (row + 1) * width);
}

kernel void best_of_rows(global const float2 *correlation, global const int *best, global int *steps, int width,
                         int height, int depth) {
  int i = best[0];
  ROLLED for (int row = 1; row < height * depth; row++) i = correlation[best[row]].x > correlation[i].x ? best[row] : i;
  steps[0] = STEPS_PER_PIXEL * about_zero(i % width, width);
  steps[1] = STEPS_PER_PIXEL * about_zero(i / width % height, height);
  steps[2] = STEPS_PER_PIXEL * about_zero(i / width / height, depth);
}

// The correlation is worked out at FINE places about a shift, one axis after another. They lie 0, 1, -1, 2, -2 and so on
// steps from it, so that a tie goes to the nearest.
#define FINE 31
#define STEPS_TO(place) ((place) % 2 ? ((place) + 1) / 2 : -(place) / 2)
// A phase is turned on from the last one this many times, before its error would count.
#define TURNS 32

// It takes away the fastest axis of `src`, and makes its places the slowest of `dst`.
kernel void correlate_finely(global const float2 *src, global const int *about, global float2 *dst, int length, int lines,
                             int axis) {
  const int line = get_global_id(0), place = get_global_id(1);
  if (line >= lines || place >= FINE) return;
  const long steps = about[axis] + STEPS_TO(place), circle = (long)STEPS_PER_PIXEL * length;
  const float2 turn = turned(-2.0f * (steps % circle) / circle);
  float2 sum = 0;
  for (int first = -length / 2; first < (length + 1) / 2; first += TURNS) {
    float2 phase = turned(-2.0f * (first * steps % circle) / circle);
    ROLLED for (int k = first; k < min(first + TURNS, (length + 1) / 2); k++, phase = times(phase, turn))
      sum += times(src[line * length + (k < 0 ? k + length : k)], phase);
  }
  dst[place * lines + line] = sum;
}

kernel void tell_shift(global const float2 *correlation, global const int *about, global Shift *table, global int *steps) {
  const int best = best_of(correlation, 0, FINE * FINE * (VOLUME ? FINE : 1));
  const int3 found = vload3(0, about) + (int3)(STEPS_TO(best % FINE), STEPS_TO(best / FINE % FINE), STEPS_TO(best / FINE / FINE));
  vstore3(found, 0, steps);
  set_shift(table, found);
}
