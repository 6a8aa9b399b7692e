// @title Find shift
// @group Frequencies
// @about Tells how far the picture lies from a reference, to a twentieth of a pixel.
//
// Set reference to a picture of the same size, such as file("first.tif"). Both count as repeating beyond their borders.
#include "library/fourier.h"
// @param VOLUME = depth > 1

// @pass complex make_complex
// @arg src = input(grey)
// @arg dst = output(width * height * depth)
#define STAGE own
#define FROM complex.dst
#include "library/fourier-passes.h"

// @pass second take_reference
// @arg reference = original(grey)
// @require width(reference) == width(src) && height(reference) == height(src) && depth(reference) == depth(src) "the reference must have the input's size"
// @arg src = input(grey)
// @arg dst = output(width * height * depth)
kernel void take_reference(global const float *src, global const float *reference, global float2 *dst, int width,
                           int height, int depth) {
  THIS_VOXEL;
  dst[i] = (float2)(isfinite(reference[i]) ? reference[i] : 0, 0);
}
#define STAGE other
#define FROM second.dst
#include "library/fourier-passes.h"

// The transform of this is the cross-correlation, less its mean. It is scaled so that no sum overflows.
//
// @pass cross cross_spectrum
// @arg own = own.dst
// @arg other = other.dst
// @arg dst = output(width * height * depth)
kernel void cross_spectrum(global const float2 *own, global const float2 *other, global float2 *dst, int width,
                           int height, int depth) {
  THIS_VOXEL;
  const float voxels = (float)width * height * depth;
  dst[i] = i ? times(conjugate(own[i]) / voxels, other[i] / voxels) : 0;
}
#define STAGE correlation
#define FROM cross.dst
#include "library/fourier-passes.h"

INLINE int best_of(global const float2 *values, int first, int end) {
  int best = first;
  for (int i = first; i < end; i++) best = values[i].x > values[best].x ? i : best;
  return best;
}

// Of `length` frequencies or shifts that go round, the later half are negative.
INLINE int about_zero(int index, int length) {
  return index < (length + 1) / 2 ? index : index - length;
}

// @pass rows best_in_rows
// @arg correlation = correlation.dst
// @arg best = output(height * depth)
// @global height * depth
// @local up to 32
kernel void best_in_rows(global const float2 *correlation, global int *best, int width, int rows) {
  const int row = get_global_id(0);
  if (row < rows) best[row] = best_of(correlation, row * width, (row + 1) * width);
}

// @pass coarse best_of_rows
// @arg correlation = correlation.dst
// @arg best = rows.best
// @arg shift = output(3)
// @global 1
// @local 1
kernel void best_of_rows(global const float2 *correlation, global const int *best, global int *shift, int width,
                         int height, int depth) {
  int i = best[0];
  for (int row = 1; row < height * depth; row++) i = correlation[best[row]].x > correlation[i].x ? best[row] : i;
  shift[0] = about_zero(i % width, width);
  shift[1] = about_zero(i / width % height, height);
  shift[2] = about_zero(i / width / height, depth);
}

// The correlation is then worked out at FINE places around the whole shift, one axis after another. Each pass takes away
// the fastest axis of `src`, and makes its places the slowest of `dst`.
#define FINE 31
#define PER_PIXEL 20
// They lie at 0, 1, -1, 2, -2 and so on, so that a tie goes to the nearest.
#define FRACTION(place) ((place) % 2 ? ((place) + 1) / 2 : -(place) / 2) / (Real)PER_PIXEL

// @pass fine_x correlate_finely
// @arg src = cross.dst
// @arg length = width
// @arg axis = 0
#include "library/fine-line.h"
// @pass fine_y correlate_finely
// @arg src = fine_x.dst
// @arg length = height
// @arg axis = 1
#include "library/fine-line.h"
// @pass fine correlate_finely
// @arg src = fine_y.dst
// @arg length = depth
// @arg axis = 2
// @when depth > 1
#include "library/fine-line.h"
kernel void correlate_finely(global const float2 *src, global const int *shift, global float2 *dst, int length,
                             int lines, int axis) {
  const int line = get_global_id(0), place = get_global_id(1);
  if (line >= lines || place >= FINE) return;
  float2 sum = 0;
  for (int k = 0; k < length; k++) {
    const int frequency = about_zero(k, length), whole = (long)frequency * shift[axis] % length;
    sum += times(src[line * length + k], turned(-2 * (whole + frequency * (float)(FRACTION(place))) / length));
  }
  dst[place * lines + line] = sum;
}

typedef struct {
#if VOLUME
  Real shift_x, shift_y, shift_z;
#else
  Real shift_x, shift_y;
#endif
} Shift;

// @pass table tell_shift
// @arg correlation = fine.dst
// @arg shift = coarse.shift
// @arg table = output(1)
// @global 1
// @local 1
kernel void tell_shift(global const float2 *correlation, global const int *shift, global Shift *table) {
  const int best = best_of(correlation, 0, FINE * FINE * (VOLUME ? FINE : 1));
  table->shift_x = shift[0] + FRACTION(best % FINE);
  table->shift_y = shift[1] + FRACTION(best / FINE % FINE);
#if VOLUME
  table->shift_z = shift[2] + FRACTION(best / FINE / FINE);
#endif
}
