// @title Spectrum
// @group Frequencies
// @about Gives the magnitude of the Fourier transform, with the zero frequency in the middle.
#include "library/fourier.h"

// @pass complex make_complex
// @arg src = input(grey)
// @arg dst = output(width * height * depth, fill=none)
#define STAGE transform
#define FROM complex.dst
#include "library/fourier-passes.h"

INLINE int uncentred(int index, int length) {
  return index < length / 2 ? index + (length + 1) / 2 : index - length / 2;
}

// @pass magnitude centred_magnitude
// @arg waves = transform.dst
// @arg dst = output(width, height, depth, fill=none)
// @spacing 0
kernel void centred_magnitude(global const float2 *waves, global float *dst, int width, int height, int depth) {
  THIS_VOXEL;
  const float2 wave = waves[(uncentred(z, depth) * height + uncentred(y, height)) * width + uncentred(x, width)];
  // On a CPU, hypot would take longer than the transform. No square overflows here either.
  const float scale = max(max(fabs(wave.x), fabs(wave.y)), FLT_MIN), real = wave.x / scale, imaginary = wave.y / scale;
  dst[i] = scale * sqrt(real * real + imaginary * imaginary);
}
