// @title Resize
// @group Geometry
// @about Scales a picture, by bilinear interpolation or to the nearest pixel.
//
// To shrink to well under half without aliasing, blur first or use block-reduce.
//
// @let scale = 0.5 [0.1..4]
// @arg new_width = max(1, round(width * scale))
// @arg new_height = max(1, round(height * scale))
// @let nearest = 0 [0, 1]
// @require scale > 0 "scale must be above 0"
//
// @param NEAREST = nearest != 0
// @param T = sample_type
// @param CHANNELS = channels
// @param GPU = is_gpu
// @param RUN = GPU ? 4 : 16 [4, 8, 16]
// @param ROWS = 4 [1, 2, 4, 8]
// @param ALIGNED = GPU && (int)new_width * channels % RUN == 0
// @arg src = input(packed)
// @arg dst = output(new_width, new_height, stored)
// @spacing pixel_width * width / new_width, pixel_height * height / new_height
// @global (new_width * channels + RUN - 1) / RUN, (new_height + ROWS - 1) / ROWS
// @local up to 32, 4
// @round local
#include "library/interpolate.h"

// The two pictures' outer edges meet, and these lie half a pixel beyond the outermost centres.
INLINE Between source_of(Ints position, int new_size, int size) {
  const Floats from_edge = (CONVERT(float)(position) + 0.5f) * ((float)size / new_size);
  return between(NEAREST ? floor(from_edge) : from_edge - 0.5f, size);
}

kernel void resize(global const T *restrict src, global T *restrict dst, int width, int height, int new_width,
                   int new_height) {
  const Strip strip = this_strip(new_width * CHANNELS, new_height);
  if (is_outside(strip)) return;
  const Ints columns = columns_of(strip), channel = columns % CHANNELS;
  const Between x = source_of(columns / CHANNELS, new_width, width);
  UNROLL_ROWS for (int dy = 0; dy < ROWS; dy++) {
    const Between y = source_of(strip.y + dy, new_height, height);
#if NEAREST
    const Ints column = x.before + CONVERT(int)(x.fraction), row = y.before + CONVERT(int)(y.fraction);
    store(dst, strip, dy, rounded(gather(src, (row * width + column) * CHANNELS + channel)));
#else
    store(dst, strip, dy, rounded(bilinear(src, width, height, x, y, channel)));
#endif
  }
}
