// The pass `largest`, which gives the input's greatest `label`.
//
// @shared
// @pass largest find_largest
// @arg src = input(grey)
// @arg label = output(1)
#include "segment-launch.h"
#include "order.h"

// Tables have a row for each label up to the greatest.
#define MOST_LABELS (1 << 24)

kernel void find_largest(global const T *src, global int *label, int width, int rows) {
  const int left = get_global_id(0) * SEGMENT, row = get_global_id(1);
  if (row >= rows) return;
  int largest = 0;
  for (int x = left; x < min(left + SEGMENT, width); x++) largest = max(largest, as_label(src[(size_t)row * width + x]));
  if (largest) atomic_max(label, largest);
}
