// @title Bayer demosaic
// @group Point and colour
// @about Makes a colour picture from a sensor's raw Bayer mosaic, by bilinear interpolation.
// @sample mosaic
//
// The pattern names the colours of the top left 2×2 pixels, row by row.
//
// @arg pattern = RGGB
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @arg dst = output(rgb)
// @local up to 64, 2
// @round local
// @halo 2
#include "library/sample.h"

// In this order, bit 0 is the column of the red pixels and bit 1 their row.
typedef enum { RGGB, GRBG, GBRG, BGGR } Pattern;

// Past the border, the nearest pixel of the same colour lies two back.
INLINE int same_colour(int position, int size) {
  return clamp(position < 0 ? 1 : position >= size ? size - 2 : position, 0, size - 1);
}

// Of the neighbours that are not NaN. A pixel that is NaN is so in every colour.
INLINE float mean_of(float4 values, float own) {
  if (!FLOATING) return (values.x + values.y + values.z + values.w) / 4;
  const float4 counts = select((float4)1, (float4)0, isnan(values)), kept = select(values, (float4)0, isnan(values));
  return isnan(own) ? own : (kept.x + kept.y + kept.z + kept.w) / (counts.x + counts.y + counts.z + counts.w);
}

kernel void demosaic(global const T *src, global T *dst, int width, int height, Pattern pattern) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const int left = same_colour(x - 1, width), right = same_colour(x + 1, width);
  global const T *row = src + y * width;
  global const T *above = src + same_colour(y - 1, height) * width, *below = src + same_colour(y + 1, height) * width;

  const float own = row[x];
  const float4 sides = {row[left], row[right], above[x], below[x]};
  const float4 diagonals = {above[left], above[right], below[left], below[right]};
  const float across = mean_of(sides.xyxy, own), down = mean_of(sides.zwzw, own), corners = mean_of(diagonals, own);
  const bool red_column = x % 2 == (pattern & 1), red_row = y % 2 == pattern >> 1;

  global T *pixel = dst + (y * width + x) * 3;
  pixel[0] = to_sample(red_row ? (red_column ? own : across) : (red_column ? down : corners));
  pixel[1] = to_sample(red_row == red_column ? mean_of(sides, own) : own);
  pixel[2] = to_sample(red_row ? (red_column ? corners : down) : (red_column ? across : own));
}
