// The lines of a source whose passes have a work-item for each cell of cells.h, in the picture made grey.
//
// @shared
#pragma once
#define LAYOUT grey
#include "filter-launch.h"
// @axes xyz
// @arg size = [width, height, depth]
// @global GPU ? width : (width + 15) / 16, height, depth
// @local up to 32, 4
// @round local
#include "cells.h"

typedef CELL(float) Values;

// Opens a kernel that has `size`. `lanes` are those left in the row.
#define THIS_CELL \
  const int3 at = (int3)(get_global_id(0) * LANES, get_global_id(1), get_global_id(2)); \
  if (at.x >= size.x || at.y >= size.y) return; \
  const size_t here = (size_t)(at.z * size.y + at.y) * size.x + at.x; \
  const int lanes = size.x - at.x
