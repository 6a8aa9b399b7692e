// Running totals, by one work-group of up to SCAN_GROUP work-items that each take a part of a list.
#pragma once
#include "sample.h"

#ifndef SCAN_GROUP
#define SCAN_GROUP 256
#endif

typedef struct {
  int first, end;
  uint before; // the sum of the list up to `first`
  uint total;  // which stops at its greatest, so that memory of that size is refused
} Part;

// A lone work-group hides no latency, so each work-item starts this many loads before it waits. A CPU would only
// take longer to build that.
#if defined(GPU) && !GPU
#define SCAN_BATCH 1
#else
#define SCAN_BATCH 16
#endif

INLINE void load_batch(uint *batch, global const uint *list, int first, int end) {
  UNROLL for (int i = 0; i < SCAN_BATCH; i++) batch[i] = list[min(first + i, end - 1)];
}

// All work-items of the group must call this. `sums` has room for SCAN_GROUP.
INLINE Part scan_parts(global const uint *list, int length, local uint *sums) {
  const int item = get_local_id(0), items = get_local_size(0), each = (length + items - 1) / items;
  Part part = {min(item * each, length), min((item + 1) * each, length), 0, 0};
  uint own = 0;
  for (int first = part.first; first < part.end; first += SCAN_BATCH) {
    uint batch[SCAN_BATCH];
    load_batch(batch, list, first, part.end);
    UNROLL for (int i = 0; i < SCAN_BATCH; i++) own = add_sat(own, first + i < part.end ? batch[i] : 0);
  }
  sums[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < items; i++) {
    part.before += i < item ? sums[i] : 0;
    part.total = add_sat(part.total, sums[i]);
  }
  return part;
}
