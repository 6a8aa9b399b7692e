// @title Row projection
// @group Measurement
// @about Reduces each row's grey values to one number: their mean, sum, minimum, maximum or standard deviation.
//
// @arg reduction = MEAN
// @require channels <= 4 "the picture must be grey or colour"
//
// @param SUMMARY_GROUP = local_memory < 4096 ? 16 : 64
// @param T = sample_type
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @arg projection = output(height)
// @global local_width * height
// @local up to SUMMARY_GROUP
// @require local_width <= SUMMARY_GROUP
#include "library/summary.h"

kernel void row_projection(global const T *src, global Real *projection, int width, Reduction reduction, Real slope,
                           Real intercept) {
  local Summary all[SUMMARY_GROUP];
  const int y = get_group_id(0);
  const Summary row = summarise_row(src, width, y, 0, all);
  if (get_local_id(0) == 0) projection[y] = reduced(rescaled(row, slope, intercept), reduction);
}
