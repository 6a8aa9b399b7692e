// @title Relabel
// @group Labels
// @about Numbers labels 1, 2, 3 and so on without gaps, in their order.
// @sample mask
//
// The table `numbers.table` has each new label beside the old one.
//
// @result renumbered.labels
#include "library/voxel.h"
#include "library/largest-pass.h"
#define IS_RENUMBERED 1
#define NAMED input(grey)
#define NAMED_TYPE T
#define NUMBERS labels
#include "library/renumber-passes.h"

typedef struct {
  int label, old_label;
} Change;

// @pass numbers list_changes
// @arg names = names.names
// @arg table = output(used.total[0])
// @arg length = count(table)
// @global max(length, 1)
// @local up to 64
kernel void list_changes(global const int *names, global Change *table, int length) {
  const int row = get_global_id(0);
  if (row < length) table[row].label = row + 1, table[row].old_label = names[row + 1];
}
