// Sets of voxels that grow by union-find, as the runs of regions.h do. The links take roundup(voxels + 1, 16) numbers.
#pragma once
#include "regions.h"

INLINE void join_voxels(global uint *links, int voxels, int a, int b) {
  join(links, voxels / 16, a, b);
}

// Once all are joined: whether no voxel of its set comes before it in reading order.
INLINE bool is_first_of_set(global const uint *links, int voxels, int voxel) {
  const int words = voxels / 16;
  return !LINK(voxel);
}
