// @title Flat-field correction
// @group Point and colour
// @about Evens out lighting and vignetting: divides by a picture of an empty scene, after taking off a dark frame.
//
// Set flat to file("flat.tif"), and dark to file("dark.tif") if there is one. Without a flat, the lighting is
// estimated from the means of a few large blocks of the input. The mean brightness of the flat is kept.
//
// @let blocks = 6 [1..32]
// @require blocks >= 1 && blocks == (int)blocks "blocks must be a whole number above 0"
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @param CHANNELS = channels
#include "library/sample.h"

// 1 in each channel that counts towards a mean, and the value there.
#define COUNTED(pixel) select((Pixel)0, (Pixel)1, isfinite(pixel))
#define OR_ZERO(pixel) select((Pixel)0, pixel, isfinite(pixel))

INLINE Pixel mean_of_block(global const T *src, int width, int2 start, int2 end, int2 step) {
  Pixel sum = 0, count = 0;
  for (int y = start.y + step.y / 2; y < end.y; y += step.y) {
    for (int x = start.x + step.x / 2; x < end.x; x += step.x) {
      const Pixel value = pixel_at(src, y * width + x);
      sum += OR_ZERO(value), count += COUNTED(value);
    }
  }
  return sum / count;
}

// @pass estimate estimate_lighting
// @arg src = input(packed)
// @arg means = output(min(blocks, width), min(blocks, height))
// @arg grid = [width(means), height(means)]
// @global width(means), height(means)
kernel void estimate_lighting(global const T *src, global Pixel *means, int width, int height, int2 grid) {
  const int2 block = {get_global_id(0), get_global_id(1)}, size = {width, height};
  const int2 start = block * size / grid, end = (block + 1) * size / grid;
  // At most 32×32 samples of a block tell its lighting well enough, unless none of them has a value.
  Pixel mean = mean_of_block(src, width, start, end, (end - start + 31) / 32);
  if (IS_NAN_SAMPLE(dot(mean, mean))) mean = mean_of_block(src, width, start, end, 1);
  means[block.y * grid.x + block.x] = mean;
}

INLINE Pixel blended(Pixel a, Pixel b, float fraction) {
  return select(select(mix(a, b, fraction), a, isnan(b)), b, isnan(a));
}

// A picture of the given size, stretched over the input. One of the input's size gives its own pixel.
INLINE Pixel stretched(global const Pixel *picture, int columns, int rows, int x, int y, int width, int height) {
  if (columns == width && rows == height) return picture[y * width + x];
  const float across = (x + 0.5f) * columns / width - 0.5f, down = (y + 0.5f) * rows / height - 0.5f;
  const int left = floor(across), top = floor(down);
  Pixel lines[2];
  for (int i = 0; i < 2; i++) {
    lines[i] = blended(picture[nearest_pixel(left, top + i, columns, rows)],
                       picture[nearest_pixel(left + 1, top + i, columns, rows)], across - left);
  }
  return blended(lines[0], lines[1], down - top);
}

// @pass light subtract_dark
// @arg src = input(packed)
// @arg flat = estimate.means
// @arg dark = [0]
// @arg flat_size = [width(flat), height(flat)]
// @arg dark_size = [width(dark), height(dark)]
// @require width(flat) == width && height(flat) == height || width(flat) == width(estimate.means) && height(flat) == height(estimate.means) "the flat must have the input's size"
// @require width(dark) == width && height(dark) == height || count(dark) == 1 "the dark frame must have the input's size"
// @arg signal = output(width, height)
// @arg light = output(width, height)
// @arg row_means = output(height)
// @arg row_shares = output(height)
// @global height
kernel void subtract_dark(global const T *src, global const Pixel *flat, global const Pixel *dark, global Pixel *signal,
                          global Pixel *light, global Pixel *row_means, global Pixel *row_shares, int width, int height,
                          int2 flat_size, int2 dark_size) {
  const int y = get_global_id(0);
  Pixel sum = 0, count = 0;
  for (int x = 0; x < width; x++) {
    const int at = y * width + x;
    const Pixel black = dark[dark_size.x * dark_size.y > 1 ? at : 0];
    const Pixel lit = stretched(flat, flat_size.x, flat_size.y, x, y, width, height) - black;
    signal[at] = pixel_at(src, at) - black;
    light[at] = lit;
    sum += OR_ZERO(lit), count += COUNTED(lit);
  }
  row_means[y] = sum / count;
  row_shares[y] = count / width;
}

// @pass level mean_of_rows
// @arg row_means = light.row_means
// @arg row_shares = light.row_shares
// @arg mean = output(1)
// @global 1
kernel void mean_of_rows(global const Pixel *row_means, global const Pixel *row_shares, global Pixel *mean,
                         int height) {
  // Differences from the first row are small, so their sum loses little to rounding.
  Pixel first = NAN, sum = 0, shares = 0;
  for (int y = 0; y < height; y++) {
    first = select(first, row_means[y], isnan(first));
    const Pixel difference = (row_means[y] - first) * row_shares[y];
    sum += OR_ZERO(difference), shares += row_shares[y];
  }
  *mean = first + sum / shares;
}

// @pass correct divide_by_light
// @arg src = input(packed)
// @arg signal = light.signal
// @arg light = light.light
// @arg mean = level.mean
// @global width * channels, height
kernel void divide_by_light(global const T *src, global const Pixel *signal, global const Pixel *light,
                            global const Pixel *mean, global T *dst, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width * CHANNELS || y >= height) return;
  const int at = y * width * CHANNELS + x, channel = x % CHANNELS;
  const float lit = CHANNEL_OF(light[at / CHANNELS], channel);
  const float own = CHANNEL_OF(signal[at / CHANNELS], channel);
  // A pixel that gets no light tells nothing.
  const float value = lit <= 0 && !isnan(own) ? 0 : own * CHANNEL_OF(*mean, channel) / lit;
  dst[at] = channel < COLOURS ? to_sample(value) : src[at];
}
