// The lines of a source whose passes have a work-item for each voxel, unless they state another size.
//
// @shared
#pragma once
#include "mask-launch.h"
// @param CHANNELS = 1
// @require channels <= 4 "the picture must be grey or colour"
// @require width * height * depth < 1 << 31 "the picture may have 2,147,483,647 pixels"
// @arg width = width
// @arg height = height
// @arg depth = depth
// @global width, height * depth
#include "labels.h"
#include "order.h"

// Opens a kernel that has width, height and depth.
#define THIS_VOXEL                                                                               \
  const int x = get_global_id(0), y = get_global_id(1) % height, z = get_global_id(1) / height; \
  if (x >= width || z >= depth) return;                                                          \
  const int i = (z * height + y) * width + x

// Loops (nx, ny, nz) over the voxels around (x, y, z) that share a face with it, or with `diagonals` a corner.
#define FOR_EACH_NEIGHBOUR(diagonals)                                 \
  for (int nz = max(z - 1, 0); nz <= min(z + 1, depth - 1); nz++)     \
    for (int ny = max(y - 1, 0); ny <= min(y + 1, height - 1); ny++)  \
      for (int nx = max(x - 1, 0); nx <= min(x + 1, width - 1); nx++) \
        if ((nx != x) + (ny != y) + (nz != z) == 1 || ((diagonals) && (nx != x || ny != y || nz != z)))
#define NEIGHBOUR ((nz * height + ny) * width + nx)
