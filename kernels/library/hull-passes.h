// The passes of measure-passes.h that widen `spread.reaches` in a volume to those of the convex hulls, `hulls.reaches`.
//
// @shared
#include "hull.h"

// Opens a kernel with a work-item for each entry of `spread.reaches`, of which one takes each side of each slice.
#define THIS_SIDE_OF_SLICE(own_corners)                                                                        \
  const uint entry = get_global_id(0) / 2;                                                                     \
  int object = 0;                                                                                              \
  for (int last = length - 1; object < last;) {                                                                \
    const int middle = (object + last + 1) / 2;                                                                \
    if (first_rows[middle] <= entry) object = middle;                                                          \
    else last = middle - 1;                                                                                    \
  }                                                                                                            \
  if (!length || entry - first_rows[object] >= heights[object]) return;                                        \
  const int rows = tallies[object].box.from_top + tallies[object].box.from_bottom - height;                    \
  const int z = (entry - first_rows[object]) / rows;                                                           \
  if ((entry - first_rows[object]) % rows) return;                                                             \
  const size_t start = 2 * (size_t)first_rows[object] + get_global_id(0) % 2;                                  \
  const Side side = {voxels + start, own_corners + start, rows, heights[object] / rows}

// @pass corners list_corners
#include "hull-pass.h"
kernel void list_corners(global const Tally *tallies, global const uint *heights, global const uint *first_rows,
                         global const int *voxels, global int *reaches, int length, int height) {
#if HULLS
  THIS_SIDE_OF_SLICE(voxels);
  find_corners(reaches + start, side, z);
#endif
}

// @pass hulls widen_to_hulls
#include "hull-pass.h"
// @arg corners = corners.reaches
kernel void widen_to_hulls(global const Tally *tallies, global const uint *heights, global const uint *first_rows,
                           global const int *voxels, global const int *corners, global int *reaches, int length,
                           int height) {
#if HULLS
  THIS_SIDE_OF_SLICE(corners);
  find_hull_reaches(reaches + start, side, z);
#endif
}
