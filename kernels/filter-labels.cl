// @title Filter labels
// @group Labels
// @about Keeps the labelled objects whose size lies within bounds, and can number them afresh.
// @sample mask
//
// @let min_area = 50 [0..5000]
// @let max_area = INFINITY
// @let drop_border = 0 [0, 1]
// @let renumber = 0 [0, 1]
#include "library/voxel.h"
#include "library/largest-pass.h"

// @pass areas count_pixels
// @arg src = input(grey)
// @require largest.label[0] <= ${MOST_LABELS} "a label may be at most 16,777,216"
// @arg areas = output(min(largest.label[0], ${MOST_LABELS}) + 1)
// @arg on_border = output(count(areas))
// @global (width + 63) / 64, height * depth
kernel void count_pixels(global const T *src, global uint *areas, global uint *on_border, int width, int height,
                         int depth) {
  const int left = get_global_id(0) * SEGMENT, right = min(left + SEGMENT, width);
  const int y = get_global_id(1) % height, z = get_global_id(1) / height;
  if (z >= depth) return;
  global const T *row = src + get_global_id(1) * width;
  const bool is_outer = y == 0 || y == height - 1 || (depth > 1 && (z == 0 || z == depth - 1));
  for (int x = left; x < right;) {
    const int start = x, label = as_label(row[x]);
    while (x < right && as_label(row[x]) == label) x++;
    if (label == 0) continue;
    atomic_add(&areas[label], x - start);
    if (is_outer || start == 0 || x == width) atomic_or(&on_border[label], 1);
  }
}

// @pass choose choose_labels
// @arg areas = areas.areas
// @arg on_border = areas.on_border
// @arg labels = count(areas)
// @arg kept = output(labels)
// @global labels
// @local up to 64
kernel void choose_labels(global const uint *areas, global const uint *on_border, global uint *kept, int labels,
                          Real min_area, Real max_area, int drop_border) {
  const int i = get_global_id(0);
  if (i >= labels) return;
  kept[i] = areas[i] > 0 && areas[i] >= min_area && areas[i] <= max_area && !(drop_border && on_border[i]);
}

#define STAGE count
#define COUNTS choose.kept
#include "library/total-pass.h"

// @pass keep keep_labels
// @arg src = input(grey)
// @arg kept = choose.kept
// @arg before = count.before
// @arg labels = output(width, height, depth)
kernel void keep_labels(global const T *src, global const uint *kept, global const uint *before, global int *labels,
                        int width, int height, int depth, int renumber) {
  THIS_VOXEL;
  const int label = as_label(src[i]);
  labels[i] = !kept[label] ? 0 : renumber ? before[label] + 1 : label;
}
