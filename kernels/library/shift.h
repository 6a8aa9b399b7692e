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

// A hot pixel stays where it is on the sensor, and would hold every shift at 0. So a sample keeps only a trace of what it
// lies beyond those around it by more than SPIKE times their range. That trace still aligns lone points on a flat picture.
#define SPIKE 4
#define TRACE (1.0f / 4096)
INLINE void calm(global const float *src, global float *dst, int width, int height, int depth) {
  THIS_VOXEL;
  float low = INFINITY, high = -INFINITY;
  UNROLL for (int k = 0; k < 8; k++) {
    const int step = k % 4 - 2 + k % 4 / 2, dx = k < 4 ? step : 0, dy = step - dx;
    const float other = (uint)(x + dx) < width && (uint)(y + dy) < height ? src[i + dy * width + dx] : NAN;
    low = other < low ? other : low, high = other > high ? other : high;
  }
  const float own = src[i], top = high + SPIKE * (high - low), bottom = low - SPIKE * (high - low);
  dst[i] = low > high ? own : own > top ? top + (own - top) * TRACE : own < bottom ? bottom + (own - bottom) * TRACE : own;
}

kernel void calm_picture(global const float *src, global float *dst, int width, int height, int depth) {
  calm(src, dst, width, height, depth);
}

kernel void calm_reference(global const float *src, global const float *reference, global float *dst, int width,
                           int height, int depth) {
  (void)src;
  calm(reference, dst, width, height, depth);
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

INLINE float share_along(int at, int length, int steps) {
  const float shift = steps * (1.0f / STEPS_PER_PIXEL), middle = at + 0.5f;
  const float inside = clamp(min(middle - max(shift, 0.0f), length + min(shift, 0.0f) - middle) / FADE, 0.0f, 1.0f);
  return inside * inside * (3 - 2 * inside);
}
#define SHARE(sign) \
  (fades ? share_along(x, width, sign * steps[0]) * share_along(y, height, sign * steps[1]) * share_along(z, depth, sign * steps[2]) : 1)

// With `fades`, only of what both pictures show when they lie `steps` apart. Slopes are scaled, or the products of
// very small or great ones would not fit a float.
kernel void take_slopes(global const float *src, global const float *fixed, global const int *steps,
                        global const uint *bits, global float2 *own, global float2 *other, int width, int height,
                        int depth, int fades) {
  THIS_VOXEL;
  const int3 at = (int3)(x, y, z), sizes = (int3)(width, height, depth);
  const float scale = *bits > as_uint(FLT_MIN) ? 1 / as_float(*bits) : 1;
  own[i] = slopes_at(src + i, at, sizes) * scale * SHARE(1);
  other[i] = slopes_at(fixed + i, at, sizes) * scale * SHARE(-1);
}

// The transform of this is the cross-correlation of the smoothed slopes. It is scaled so that no sum overflows.
kernel void cross_spectrum(global const float2 *own, global const float2 *other, global float2 *dst, int width,
                           int height, int depth, float smoothing) {
  THIS_VOXEL;
  const float voxels = (float)width * height * depth;
  const float along_x = 2 * M_PI_F * smoothing * about_zero(x, width) / width;
  const float along_y = 2 * M_PI_F * smoothing * about_zero(y, height) / height;
  // This is near enough to the Gaussian exp(-squares), which a CPU would take far longer for.
  float weight = max(1 - (along_x * along_x + along_y * along_y) / 64, 0.0f);
  UNROLL for (int k = 0; k < 6; k++) weight *= weight;
  dst[i] = times(conjugate(own[i]) / voxels, other[i] / voxels) * (weight > 1e-9f ? weight : 0);
}

INLINE int best_of(global const float2 *values, int first, int end) {
  int best = first;
  float greatest = values[first].x;
  ROLLED for (int i = first; i < end; i++)
    if (values[i].x > greatest) best = i, greatest = values[i].x;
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
#define FINE 32
#define STEPS_TO(place) ((place) % 2 ? ((place) + 1) / 2 : -(place) / 2)
// A phase is turned on from the last one, in long and in short strides, so that the errors of few products add up.
#define STRIDE 32

// Of eight places.
typedef struct {
  float8 real, imaginary;
} Phases;

INLINE Phases product_of(Phases a, Phases b) {
  const Phases product = {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
  return product;
}

RARE void find_phases(Phases *phases, int frequency, int steps, int first_place, int length) {
  const long circle = (long)STEPS_PER_PIXEL * length;
  ROLLED for (int lane = 0; lane < 8; lane++) {
    const float2 phase = turned(-2.0f * ((long)frequency * (steps + STEPS_TO(first_place + lane)) % circle) / circle);
    ((float *)&phases->real)[lane] = phase.x, ((float *)&phases->imaginary)[lane] = phase.y;
  }
}

// It takes away the fastest axis of `src`, and makes its places the slowest of `dst`.
kernel void correlate_finely(global const float2 *src, global const int *about, global float2 *dst, int length, int lines,
                             int axis) {
  const int line = get_global_id(0), place = 8 * get_global_id(1), end = (length + 1) / 2;
  if (line >= lines || place >= FINE) return;
  Phases start, short_turn, long_turn, sum = {(float8)0, (float8)0};
  find_phases(&start, -length / 2, about[axis], place, length);
  find_phases(&short_turn, 1, about[axis], place, length);
  find_phases(&long_turn, STRIDE, about[axis], place, length);
  for (int first = -length / 2; first < end; first += STRIDE, start = product_of(start, long_turn)) {
    Phases phase = start;
    ROLLED for (int k = first; k < min(first + STRIDE, end); k++, phase = product_of(phase, short_turn)) {
      const float2 value = src[line * length + (k < 0 ? k + length : k)];
      sum.real += phase.real * value.x - phase.imaginary * value.y;
      sum.imaginary += phase.real * value.y + phase.imaginary * value.x;
    }
  }
  ROLLED for (int lane = 0; lane < 8; lane++)
    dst[(place + lane) * lines + line] = (float2)(((float *)&sum.real)[lane], ((float *)&sum.imaginary)[lane]);
}

kernel void tell_shift(global const float2 *correlation, global const int *about, global Shift *table, global int *steps) {
  const int best = best_of(correlation, 0, FINE * FINE * (VOLUME ? FINE : 1));
  const int3 found = vload3(0, about) + (int3)(STEPS_TO(best % FINE), STEPS_TO(best / FINE % FINE), STEPS_TO(best / FINE / FINE));
  vstore3(found, 0, steps);
  set_shift(table, found);
}
