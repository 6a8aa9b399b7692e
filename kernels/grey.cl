// @title Grey
// @group Point and colour
// @about Turns colour into grey (gray) by the BT.601 weights, and drops alpha.
//
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @param CHANNELS = channels
// @param RUN = is_gpu ? 8 : 16 [4, 8, 16]
// @arg src = input(packed)
// @arg dst = output(grey, stored)
// @arg pixels = width * height
// @global (width * height + RUN - 1) / RUN
// @local up to 128
// @round local
// @halo 0
#include "library/sample.h"

// In 16 bits of fraction. The weights sum to 1, so a grey pixel keeps its value.
#define LUMA(r, g, b) (((r) * 19595 + (g) * 38470 + (b) * 7471 + 32768) >> 16)

INLINE T grey_of(global const T *pixel) {
#if CHANNELS < 3
  return pixel[0];
#elif IS_FLOAT(T)
  return pixel[1] + 0.299f * (pixel[0] - pixel[1]) + 0.114f * (pixel[2] - pixel[1]);
#else
  return LUMA((long)pixel[0], (long)pixel[1], (long)pixel[2]);
#endif
}

kernel void grey(global const T *restrict src, global T *restrict dst, int pixels) {
  const int item = get_global_id(0), first = item * RUN;
  if (first >= pixels) return;
#if CHANNELS == 4 && BITS(T) == 8
  // Such a pixel is one word, so a run of them is one vector.
  if (LOWEST(T) == 0 && first + RUN <= pixels) {
    const JOIN(uint, RUN) words = ((global const JOIN(uint, RUN) *)src)[item];
    const JOIN(uint, RUN) greys = LUMA(words & 255, words >> 8 & 255, words >> 16 & 255);
    ((global JOIN(uchar, RUN) *)dst)[item] = JOIN(convert_uchar, RUN)(greys);
    return;
  }
#endif
  for (int i = first; i < min(first + RUN, pixels); i++) dst[i] = grey_of(src + (size_t)i * CHANNELS);
}
