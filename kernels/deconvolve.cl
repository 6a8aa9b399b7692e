// @title Deconvolve
// @group Frequencies
// @about Undoes a known blur, by Richardson and Lucy's method.
//
// Set psf to the picture of a single point, such as file("psf.tif"). It need not sum to 1. Values below 0 count as 0.
//
// @let iterations = 10 [1..100]
#include "library/voxel.h"
// @require iterations >= 1 && iterations <= 10000 "there may be 1 to 10,000 iterations"

// A voxel's state is its estimate, and the ratio of the picture to the blurred estimate, or this until that is known.
#define UNKNOWN -1.0f

// @pass start start_flat
// @arg src = input(grey)
// @arg state = output(width, height, depth, rg)
kernel void start_flat(global const float *src, global float2 *state, int width, int height, int depth) {
  THIS_VOXEL;
  state[i] = (float2)(isfinite(src[i]) ? 1 : NAN, UNKNOWN);
}

// Launches take turns: one blurs the estimate, and the next corrects it by the ratios blurred the other way.
//
// @pass improve improve
// @arg src = input(grey)
// @arg psf = [[1, 2, 1], [2, 4, 2], [1, 2, 1]]
// @arg sides = [width(psf), height(psf), depth(psf)]
// @require count(psf) <= 65536 "the psf may have 65,536 values"
// @arg before = previous(after, start.state)
// @arg after = output(width, height, depth, rg)
// @repeat 2 * iterations
kernel void improve(global const float *src, global const float *psf, global const float2 *before, global float2 *after,
                    int width, int height, int depth, int3 sides) {
  THIS_VOXEL;
  const float2 own = before[i];
  const int way = own.y == UNKNOWN ? -1 : 1;
  float sum = 0, weights = 0;
  for (int pz = 0; pz < sides.z; pz++) {
    for (int py = 0; py < sides.y; py++) {
      const int nz = clamp(z + way * (pz - (sides.z - 1) / 2), 0, depth - 1);
      const int ny = clamp(y + way * (py - (sides.y - 1) / 2), 0, height - 1);
      for (int px = 0; px < sides.x; px++) {
        const int nx = clamp(x + way * (px - (sides.x - 1) / 2), 0, width - 1);
        const float2 other = before[NEIGHBOUR];
        const float weight = fmax(psf[(pz * sides.y + py) * sides.x + px], 0.0f);
        if (!isnan(other.x)) sum += weight * (way < 0 ? other.x : other.y), weights += weight;
      }
    }
  }
  const float blurred = weights > 0 ? sum / weights : 0;
  after[i] = way < 0 ? (float2)(own.x, blurred > 0 ? fmax(src[i], 0.0f) / blurred : 0) : (float2)(own.x * blurred, UNKNOWN);
}

// @pass estimate take_estimate
// @arg state = improve.after
// @arg dst = output(width, height, depth)
kernel void take_estimate(global const float2 *state, global float *dst, int width, int height, int depth) {
  THIS_VOXEL;
  dst[i] = state[i].x;
}
