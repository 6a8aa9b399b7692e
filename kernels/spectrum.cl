// @title Spectrum
// @group Frequencies
// @about Gives the magnitude of the Fourier transform, with the zero frequency in the middle.
#include "library/fourier.h"

// @pass complex make_complex
// @arg src = input(grey)
// @arg dst = output(width * height * depth)
#define STAGE transform
#define FROM complex.dst
#include "library/fourier-passes.h"

// @pass magnitude centred_magnitude
// @arg waves = transform.dst
// @arg dst = output(width, height, depth)
// @spacing 0
kernel void centred_magnitude(global const float2 *waves, global float *dst, int width, int height, int depth) {
  THIS_VOXEL;
  const int3 sizes = (int3)(width, height, depth), from = ((int3)(x, y, z) + (sizes + 1) / 2) % sizes;
  const float2 wave = waves[(from.z * height + from.y) * width + from.x];
  dst[i] = hypot(wave.x, wave.y);
}
