// The pass `largest`, which gives in `label` the input's greatest, and then the room that tables leave for labels.
//
// @shared
// @pass largest find_largest
// @arg src = input(grey)
// @arg label = output(2)
#include "segment-launch.h"
#include "order.h"

// Tables have a row for each label up to the greatest. They grow in steps, so that their memory and the plans of their
// passes serve the next picture too.
#define MOST_LABELS (1 << 24)
#define LABELS_STEP 1024

kernel void find_largest(global const T *src, global int *label, int width, int rows) {
  const int left = get_global_id(0) * SEGMENT, row = get_global_id(1);
  if (row >= rows) return;
  int largest = 0;
  for (int x = left; x < min(left + SEGMENT, width); x++) largest = max(largest, as_label(src[(size_t)row * width + x]));
  if (largest && atomic_max(label, largest) < largest)
    atomic_max(label + 1, (min(largest - 1, MOST_LABELS) / LABELS_STEP + 1) * LABELS_STEP);
}
