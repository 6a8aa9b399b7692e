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
// @param STAGED = GPU && width * CHANNELS % 4 == 0 && !is_float && sample_bytes <= 2 && local_memory >= 32768
// @param RUN = !GPU ? 16 : STAGED && width * CHANNELS % 8 == 0 ? 8 : 4 [4, 8, 16]
// @param ROWS = STAGED ? 32 / RUN : GPU ? 2 : 4 [1, 2, 4, 8]
// @local up to STAGED ? 64 / RUN : 8, STAGED ? 2 * RUN : 16
#include "library/interpolate.h"

// Each pixel of the output asks where it came from, which takes the inverse.
typedef struct {
  float4 inverse;
  float2 shift;
  int width, height;
} Warp;

typedef struct {
  Between across, down;
} Source;

INLINE Source source_of(Warp warp, Ints columns, Ints rows) {
  const Floats x = CONVERT(float)(columns / CHANNELS) - warp.shift.x, y = CONVERT(float)(rows) - warp.shift.y;
  const Source source = {between(MULTIPLY_ADD((Floats)warp.inverse.s0, x, warp.inverse.s1 * y), warp.width),
                         between(MULTIPLY_ADD((Floats)warp.inverse.s2, x, warp.inverse.s3 * y), warp.height)};
  return source;
}

#if STAGED
// A turned row crosses many of a GPU's cache lines. So a group first copies the box that it reads into local memory.
#define TILE_WORDS 4096
#define IN_WORD (32 / BITS(T))
#define LOADS_AT_ONCE 6

typedef struct {
  int x, y, words, rows; // x counts samples, and starts a word
} Box;

// Rounding keeps the order of coordinates, so the group's corners have the least and the greatest.
INLINE Box box_of(Warp warp, Strip strip) {
  const Ints lane = columns_of(strip) - strip.x;
  const int left = strip.x - get_local_id(0) * RUN, wide = get_local_size(0) * RUN;
  const int top = strip.y - get_local_id(1), tall = get_local_size(1) * ROWS;
  const Source corners = source_of(warp, left + lane % 2 * (wide - 1), top + lane / 2 % 2 * (tall - 1));
  const int4 x = corners.across.before.s0123, y = corners.down.before.s0123;
  const int first = min(min(x.s0, x.s1), min(x.s2, x.s3)) * CHANNELS & -IN_WORD;
  const int end = (max(max(x.s0, x.s1), max(x.s2, x.s3)) + 2) * CHANNELS, upper = min(min(y.s0, y.s1), min(y.s2, y.s3));
  const Box box = {first, upper, (end - first + IN_WORD - 1) / IN_WORD, max(max(y.s0, y.s1), max(y.s2, y.s3)) + 2 - upper};
  return box;
}

// An odd number of words from row to row spreads a column over the banks.
#define PITCH(box) (box.words | 1)

INLINE void copy_box(local uint *tile, global const T *src, int length, Box box) {
  const int step = get_local_size(1);
  for (int y = get_local_id(1); y < box.rows; y += LOADS_AT_ONCE * step)
    for (int x = get_local_id(0); x < box.words; x += get_local_size(0)) {
      uint words[LOADS_AT_ONCE];
      UNROLL for (int i = 0; i < LOADS_AT_ONCE; i++)
        words[i] = ((global const uint *)(src + (size_t)(box.y + min(y + i * step, box.rows - 1)) * length + box.x))[x];
      UNROLL for (int i = 0; i < LOADS_AT_ONCE; i++)
        if (y + i * step < box.rows) tile[(y + i * step) * PITCH(box) + x] = words[i];
    }
}

INLINE Floats blend_across(local const T *row, Ints indices, Floats fraction) {
  int at[RUN], left[RUN], right[RUN];
  TO_LANES(indices, at);
  UNROLL for (int i = 0; i < RUN; i++) left[i] = row[at[i]], right[i] = row[at[i] + CHANNELS];
  return blend(to_floats(FROM_LANES(left)), to_floats(FROM_LANES(right)), fraction);
}

INLINE Floats bilinear_in_box(local const uint *tile, Box box, Source source, Ints channel) {
  const Ints at = (source.down.before - box.y) * PITCH(box) * IN_WORD + source.across.before * CHANNELS + channel - box.x;
  return blend(blend_across((local const T *)tile, at, source.across.fraction),
               blend_across((local const T *)(tile + PITCH(box)), at, source.across.fraction), source.down.fraction);
}
#endif

kernel void warp_affine(global const T *restrict src, global T *restrict dst, int width, int height,
                        constant float *matrix) {
#if STAGED
  local uint tile[TILE_WORDS];
#endif
  const float per_area = 1 / (matrix[0] * matrix[4] - matrix[1] * matrix[3]);
  const Warp warp = {(float4)(matrix[4], -matrix[1], -matrix[3], matrix[0]) * per_area, (float2)(matrix[2], matrix[5]),
                     width, height};
  Strip strip = this_strip(width * CHANNELS, height);
  const Ints columns = columns_of(strip), channel = columns % CHANNELS;
#if STAGED
  // A group's work-items take turns at its rows, so that neighbours read near each other.
  const int step = get_local_size(1);
  strip.y -= get_local_id(1) * (ROWS - 1);
  const Box box = box_of(warp, strip);
  const bool fits = all(isfinite(warp.inverse)) && min(width, height) > 1 && PITCH(box) <= TILE_WORDS / box.rows;
  if (fits) copy_box(tile, src, strip.length, box);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (fits && !is_outside(strip))
    UNROLL_ROWS for (int i = 0; i < ROWS; i++)
      store(dst, strip, i * step, rounded(bilinear_in_box(tile, box, source_of(warp, columns, strip.y + i * step), channel)));
  if (fits) return;
#else
  const int step = 1;
#endif
  if (is_outside(strip)) return;
  UNROLL_ROWS for (int i = 0; i < ROWS; i++) {
    const Source source = source_of(warp, columns, strip.y + i * step);
    store(dst, strip, i * step, rounded(bilinear(src, width, height, source.across, source.down, channel)));
  }
}
