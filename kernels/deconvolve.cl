// @title Deconvolve
// @group Frequencies
// @about Undoes a known blur, by Richardson and Lucy's method.
//
// Set psf to the picture of a single point, such as file("psf.tif"). It need not sum to 1. Values below 0 count as 0.
// One of more than `direct_up_to` values is applied through the Fourier transform.
//
// @let iterations = 10 [1..100]
// @let direct_up_to = 125
#include "library/fourier.h"
// @param SPAN = GPU ? 1 : 128
// @require iterations >= 1 && iterations <= 10000 "there may be 1 to 10,000 iterations"
#define LARGE (1.0 * width(point.dst) * height(point.dst) * depth(point.dst) > direct_up_to)

// @pass point take_psf
// @arg psf = [[1, 2, 1], [2, 4, 2], [1, 2, 1]]
// @arg dst = output(width(psf), height(psf), depth(psf))
// @arg length = count(psf)
// @arg signs = output(2)
// @require depth(psf) == 1 || depth > 1 "a psf with slices needs a volume"
// @global count(psf)
// @local up to 32
kernel void take_psf(global const float *psf, global float *dst, global int *signs, int length) {
  if (get_global_id(0) >= length) return;
  const float weight = dst[get_global_id(0)] = fmax(psf[get_global_id(0)], 0.0f);
  if (weight > 0) atomic_or(&signs[isinf(weight)], 1);
}

// @pass survey survey_rows
// @require point.signs[0] && !point.signs[1] "the psf must have a value above 0, and none that is infinite"
// @arg src = input(grey)
// @arg greatest = output(1)
// @arg gaps = output(1)
// @global height * depth
// @local up to 32
kernel void survey_rows(global const float *src, global uint *greatest, global int *gaps, int width, int rows) {
  if (get_global_id(0) >= rows) return;
  float most = FLT_MIN;
  int has_gaps = 0;
  for (int x = 0; x < width; x++) {
    const float value = src[get_global_id(0) * width + x];
    if (isfinite(value)) most = fmax(most, value);
    else has_gaps = 1;
  }
  atomic_max(greatest, as_uint(most));
  atomic_or(gaps, has_gaps);
}

// The first iteration gives the same from any level. From this one, ratios start at up to 1.
//
// @pass start start_flat
// @arg src = input(grey)
// @arg greatest = survey.greatest
// @arg dst = output(width, height, depth)
kernel void start_flat(global const float *src, global const uint *greatest, global float *dst, int width, int height,
                       int depth) {
  THIS_VOXEL;
  dst[i] = isfinite(src[i]) ? as_float(*greatest) : NAN;
}

// The weighted means at 8 voxels of a row, with the psf as it is where `way` is 1, and mirrored where it is -1.
INLINE float8 means_at(global const float *values, global const float *psf, int3 at, int3 sizes, int3 sides, int way) {
  float8 sum = 0, weights = 0;
  for (int pz = 0; pz < sides.z; pz++) {
    for (int py = 0; py < sides.y; py++) {
      const int3 from = at + way * ((int3)(0, py, pz) - (sides - 1) / 2), near = clamp(from, (int3)0, sizes - 1);
      global const float *row = values + (near.z * sizes.y + near.y) * sizes.x;
      for (int px = 0, x = from.x; px < sides.x; px++, x += way) {
        float eight[8];
        const bool is_inside = x >= 0 && x + 8 <= sizes.x;
        if (!is_inside) for (int lane = 0; lane < 8; lane++) eight[lane] = row[clamp(x + lane, 0, sizes.x - 1)];
        const float8 others = is_inside ? vload8(0, row + x) : vload8(0, eight);
        const float weight = psf[(pz * sides.y + py) * sides.x + px];
        sum += others == others ? weight * others : 0;
        weights += others == others ? weight : 0;
      }
    }
  }
  return weights > 0 ? sum / weights : 0;
}

// Opens a kernel that has a work-item for 8 voxels of a row, and loops `i` over them with the `mean` of each.
#define FOR_EACH_MEAN(values, way)                                                                            \
  const int3 at = (int3)(8 * get_global_id(0), get_global_id(1) % height, get_global_id(1) / height);         \
  if (at.x >= width || at.z >= depth) return;                                                                 \
  float means[8], mean;                                                                                       \
  vstore8(means_at(values, psf, at, (int3)(width, height, depth), sides, way), 0, means);                     \
  for (int lane = 0, i = (at.z * height + at.y) * width + at.x; lane < min(8, width - at.x) && (mean = means[lane], true); lane++, i++)

INLINE float ratio_of(float seen, float blurred) {
  return !isfinite(seen) ? NAN : blurred > 0 && seen > 0 ? seen / blurred : 0;
}

// @loop iterations
// @pass compare compare_with_blur
// @when !${LARGE}
// @arg src = input(grey)
// @arg estimate = previous(correct.dst, start.dst)
// @arg psf = point.dst
// @arg sides = [width(psf), height(psf), depth(psf)]
// @arg dst = output(width, height, depth)
// @global (width + 7) / 8, height * depth
kernel void compare_with_blur(global const float *src, global const float *estimate, global const float *psf,
                              global float *dst, int width, int height, int depth, int3 sides) {
  FOR_EACH_MEAN(estimate, -1) dst[i] = ratio_of(src[i], mean);
}

// @pass correct correct_by_ratios
// @when !${LARGE}
// @arg src = compare.dst
// @arg estimate = previous(correct.dst, start.dst)
// @arg psf = point.dst
// @arg sides = [width(psf), height(psf), depth(psf)]
// @arg dst = output(width, height, depth)
// @global (width + 7) / 8, height * depth
// @endloop
kernel void correct_by_ratios(global const float *src, global const float *estimate, global const float *psf,
                              global float *dst, int width, int height, int depth, int3 sides) {
  FOR_EACH_MEAN(src, 1) dst[i] = estimate[i] * mean;
}

#include "library/tiled-convolution.h"

// A round is one convolution, and two are an iteration: in this way both share their tiles, which take most of the memory.
//
// @loop 2 * iterations
// @pass cut cut_tiles
// @when ${LARGE}
// @arg src = previous(improve.next, start.dst)
// @arg is_correcting = previous(improve.corrects_next, output(1))
// @arg greatest = survey.greatest
#include "library/tiles-pass.h"
kernel void cut_tiles(global const float *src, global const int *is_correcting, global const uint *greatest,
                      global const Tiling *tiling, global float2 *dst, int width, int height, int depth) {
  fill_tiles(dst, src, *is_correcting ? 1 : 1 / as_float(*greatest), tiling, (int3)(width, height, depth));
}
#define STAGE waves
#define FROM cut.dst
#include "library/tile-fourier-passes.h"

// @pass weigh weigh_tiles
// @when ${LARGE}
// @arg waves = waves.dst
// @arg response = response.dst
// @arg is_mirrored = previous(improve.corrects_next, output(1))
#include "library/tiles-pass.h"
#define STAGE back
#define FROM weigh.dst
#include "library/tile-fourier-passes.h"

// @pass improve improve_from_tiles
// @when ${LARGE}
// @arg src = input(grey)
// @arg estimate = previous(improve.dst, start.dst)
// @arg is_correcting = previous(improve.corrects_next, output(1))
// @arg tiles = back.dst
// @arg tiling = tiling.tiling
// @arg greatest = survey.greatest
// @arg dst = output(width, height, depth)
// @arg next = output(width, height, depth)
// @arg corrects_next = output(1)
// @global (width + SPAN - 1) / SPAN, height * depth
// @endloop
kernel void improve_from_tiles(global const float *restrict src, global const float *restrict estimate,
                               global const int *is_correcting, global const float2 *tiles, global const Tiling *tiling,
                               global const uint *greatest, global float *restrict dst, global float *restrict next,
                               global int *corrects_next, int width, int height, int depth) {
  const int3 at = (int3)(SPAN * get_global_id(0), get_global_id(1) % height, get_global_id(1) / height);
  if (at.x >= width || at.z >= depth) return;
  const int first = (at.z * height + at.y) * width + at.x, count = min(SPAN, width - at.x);
  const float scale = as_float(*greatest);
  float means[SPAN];
  read_means(means, count, tiles, tiling, at);
  if (*is_correcting) {
    for (int k = 0, i = first; k < count; k++, i++) next[i] = dst[i] = estimate[i] * (means[k] > 0 ? means[k] : 0);
  } else {
    for (int k = 0, i = first; k < count; k++, i++) {
      dst[i] = estimate[i];
      // Below this a blurred value is the transform's rounding, and a ratio to it could be anything.
      next[i] = ratio_of(src[i], (means[k] > FLT_EPSILON ? means[k] : FLT_EPSILON) * scale);
    }
  }
  if (!first) *corrects_next = !*is_correcting;
}
