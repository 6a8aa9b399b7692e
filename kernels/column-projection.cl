// @title Column projection
// @group Measurement
// @about Reduces each column's grey values to one number: their mean, sum, minimum, maximum or standard deviation.
//
// @arg reduction = MEAN
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @arg projection = output(width)
// @global width
// @local up to 64
// @round local
#include "library/summary.h"

kernel void column_projection(global const T *src, global Real *projection, int width, int height,
                              Reduction reduction, Real slope, Real intercept) {
  const int x = get_global_id(0);
  if (x >= width) return;
  const Summary none = {0};
  projection[x] = reduced(rescaled(extended(none, src, x, width * height, width), slope, intercept), reduction);
}
