// Running totals, by one work-group of up to SCAN_GROUP work-items that each take a part of a list.
#pragma once
#include "sample.h"

#ifndef SCAN_GROUP
#define SCAN_GROUP 256
#endif

typedef struct {
  int first, end;
  uint before; // the sum of the list up to `first`
  uint total;
} Part;

// All work-items of the group must call this. `sums` has room for SCAN_GROUP.
INLINE Part scan_parts(global const uint *list, int length, local uint *sums) {
  const int item = get_local_id(0), items = get_local_size(0), each = (length + items - 1) / items;
  Part part = {min(item * each, length), min((item + 1) * each, length), 0, 0};
  uint own = 0;
  for (int i = part.first; i < part.end; i++) own += list[i];
  sums[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < items; i++) {
    part.before += i < item ? sums[i] : 0;
    part.total += sums[i];
  }
  return part;
}
