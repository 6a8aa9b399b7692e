// @title Top-hat
// @group Morphology
// @about Removes an uneven background: keeps the bright details that the square does not fit into.
//
// @let radius = 15 [1..50]
// @require radius >= 0 && radius <= 512 && radius == (int)radius "radius must be a whole number from 0 to 512"
//
// @param RADIUS = radius
// @arg src = input(packed)
#include "library/strip-launch.h"
//
// @pass erode erode
// @pass dilate dilate
// @arg src = erode.dst
#include "library/morphology.h"

// @pass subtract subtract_background
// @arg background = dilate.dst
// @global width * channels, height
kernel void subtract_background(global const T *src, global const T *background, global T *dst, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width * CHANNELS || y >= height) return;
  const int at = y * width * CHANNELS + x;
#if IS_FLOAT(T)
  const T detail = src[at] - background[at];
#else
  const T detail = sub_sat(src[at], background[at]);
#endif
  dst[at] = x % CHANNELS < COLOURS ? detail : src[at];
}
