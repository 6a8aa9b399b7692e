// @title Relabel
// @group Labels
// @about Numbers labels 1, 2, 3 and so on without gaps, in their order.
// @sample mask
//
// The table `numbers.table` has each new label beside the old one.
#include "library/voxel.h"
#include "library/largest-pass.h"

// @pass marks mark_labels
// @arg src = input(grey)
// @require largest.label[1] <= ${MOST_LABELS} "a label may be at most 16,777,216"
// @arg is_used = output(min(largest.label[1], ${MOST_LABELS}) + 1)
kernel void mark_labels(global const T *src, global uint *is_used, int width, int height, int depth) {
  THIS_VOXEL;
  const int label = as_label(src[i]);
  if (label && !(x && src[i - 1] == src[i]) && !(y && src[i - width] == src[i])) atomic_or(&is_used[label], 1);
}

#define STAGE count
#define COUNTS marks.is_used
#include "library/total-pass.h"

typedef struct {
  int label, old_label;
} Change;

// @pass numbers list_changes
// @arg is_used = marks.is_used
// @arg before = count.before
// @arg labels = count(is_used)
// @arg table = output(count.total[0])
// @global labels
// @local up to 64
kernel void list_changes(global const uint *is_used, global const uint *before, global Change *table, int labels) {
  const int old = get_global_id(0);
  if (old < labels && is_used[old]) table[before[old]].label = before[old] + 1, table[before[old]].old_label = old;
}

// @pass relabel take_numbers
// @arg src = input(grey)
// @arg before = count.before
// @arg labels = output(width, height, depth, fill=none)
kernel void take_numbers(global const T *src, global const uint *before, global int *labels, int width, int height,
                         int depth) {
  THIS_VOXEL;
  const int old = as_label(src[i]);
  labels[i] = old ? before[old] + 1 : 0;
}
