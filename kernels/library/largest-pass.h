// The pass `largest`, which gives in `label` the input's greatest, the room that tables leave for labels, and whether any
// value is too great for a label.
//
// @shared
// @pass largest find_largest
// @arg src = input(grey)
// @arg label = output(3)
#include "segment-launch.h"
#include "order.h"

// Tables have a row for each label up to the greatest. They grow in steps, so that their memory and the plans of their
// passes serve the next picture too.
#define LABELS_STEP 1024

kernel void find_largest(global const T *src, global int *label, int width, int rows) {
  const int left = get_global_id(0) * SEGMENT, row = get_global_id(1);
  if (row >= rows) return;
  T greatest = 0;
  for (int x = left; x < min(left + SEGMENT, width); x++) {
    const T value = src[(size_t)row * width + x];
    greatest = value > greatest ? value : greatest;
  }
  const int largest = as_label(greatest);
  if (largest && atomic_max(label, largest) < largest)
    atomic_max(label + 1, add_sat((largest - 1) / LABELS_STEP * LABELS_STEP, LABELS_STEP));
  if (convert_long_sat(greatest) > INT_MAX) atomic_or(label + 2, 1);
}
