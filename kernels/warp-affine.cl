// @title Affine warp
// @group Geometry
// @about Rotates, scales and shifts a picture, or maps it by any 2×3 matrix.
//
// The angle is in degrees, anticlockwise about the middle. The matrix takes a point of the input to the output.
//
// @let angle = 15 [-180.0..180.0]
// @let scale = 1 [0.1..4]
// @let shift_x = 0 [-500.0..500.0]
// @let shift_y = 0 [-500.0..500.0]
// @let c = scale * cos(angle * M_PI / 180)
// @let s = scale * sin(angle * M_PI / 180)
// @arg matrix = [[c, s, shift_x + ((1 - c) * (width - 1) - s * (height - 1)) / 2], [-s, c, shift_y + (s * (width - 1) + (1 - c) * (height - 1)) / 2]]
// @require scale != 0 && count(matrix) == 6 "scale must not be 0, and the matrix has two rows of three"
//
// @arg src = input(packed)
// @arg dst = output(stored)
// A shear, or a turn of pixels that are not square, leaves no grid of right angles.
// @spacing abs(matrix[1] * matrix[4] * pow(pixel_width, 2) + matrix[0] * matrix[3] * pow(pixel_height, 2)) > 1e-6 * pixel_width * pixel_height ? 0 : sqrt(pow(matrix[4] * pixel_width, 2) + pow(matrix[3] * pixel_height, 2)) / abs(1.0 * matrix[0] * matrix[4] - matrix[1] * matrix[3]), sqrt(pow(matrix[1] * pixel_width, 2) + pow(matrix[0] * pixel_height, 2)) / abs(1.0 * matrix[0] * matrix[4] - matrix[1] * matrix[3])
#include "library/strip-launch.h"
// @param RUN = GPU ? 4 : 16 [4, 8, 16]
// @param ROWS = GPU ? 2 : 4 [1, 2, 4, 8]
// @local up to 8, 16
#include "library/interpolate.h"

kernel void warp_affine(global const T *restrict src, global T *restrict dst, int width, int height,
                        constant float *matrix) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  // Each pixel of the output asks where it came from, which takes the inverse.
  const float4 inverse = (float4)(matrix[4], -matrix[1], -matrix[3], matrix[0]) *
                         (1 / (matrix[0] * matrix[4] - matrix[1] * matrix[3]));
  const Ints columns = columns_of(strip);
  const Floats x = CONVERT(float)(columns / CHANNELS) - matrix[2];
  UNROLL_ROWS for (int dy = 0; dy < ROWS; dy++) {
    const float y = strip.y + dy - matrix[5];
    const Between across = between(inverse.s0 * x + inverse.s1 * y, width);
    const Between down = between(inverse.s2 * x + inverse.s3 * y, height);
    store(dst, strip, dy, rounded(bilinear(src, width, height, across, down, columns % CHANNELS)));
  }
}
