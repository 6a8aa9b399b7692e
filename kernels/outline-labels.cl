// @title Outline labels
// @group Labels
// @about Keeps of each object only the pixels that lie beside another object or the background.
// @sample mask
#include "library/voxel.h"
#include "library/connectivity.h"
// @let connectivity = 4 [4, 8]
// @pass outline outline_labels
// @arg src = input(grey)
// @arg labels = output(width, height, depth)
// @halo 1
kernel void outline_labels(global const LabelSample *src, global int *labels, int width, int height, int depth,
                           int connectivity) {
  THIS_VOXEL;
  const int label = as_label(src[i]);
  bool is_outer = false;
  if (label) FOR_EACH_NEIGHBOUR(DIAGONALS) is_outer |= as_label(src[NEIGHBOUR]) != label;
  labels[i] = is_outer ? label : 0;
}
