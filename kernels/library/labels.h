// Numbers the regions from 1, in the reading order of their first pixels: rank_roots, add_up and label_pixels.
#pragma once
#include "regions.h"
#include "scan.h"

// The words whose roots one work-item counts.
#define STRETCH 32

// A word's rank has a bit for each of its runs that is a root, and above those the roots before it in its stretch.
kernel void rank_roots(global const uint *restrict bits, global const uint *restrict links, global uint *restrict ranks,
                       global uint *restrict counts, int words) {
  const int stretch = get_global_id(0);
  if (stretch * STRETCH >= words) return;
  uint count = 0;
  for (int at = stretch * STRETCH; at < min((stretch + 1) * STRETCH, words); at++) {
    uint roots = 0;
    for (int run = 0; run < popcount(first_bits(bits[at])); run++) roots |= (uint)!LINK(first_node(at) + run) << run;
    ranks[at] = count << 16 | roots;
    count += popcount(roots);
  }
  counts[stretch] = count;
}

// Gives each count the sum of those before it.
kernel void add_up(global const uint *restrict counts, global uint *restrict before, global uint *total, int length,
                   uint step) {
  local uint sums[SCAN_GROUP];
  const Part part = scan_parts(counts, length, sums);
  uint so_far = part.before;
  for (int first = part.first; first < part.end; first += SCAN_BATCH) {
    uint batch[SCAN_BATCH];
    load_batch(batch, counts, first, part.end);
    UNROLL for (int i = 0; i < SCAN_BATCH; i++) if (first + i < part.end) before[first + i] = so_far, so_far += batch[i];
  }
  if (get_local_id(0) == 0) *total = add_sat(part.total, step - 1) / step * step;
}

INLINE int label_of(uint root, global const uint *ranks, global const uint *before) {
  const uint at = root / 16 - 1, rank = ranks[at];
  return before[at / STRETCH] + (rank >> 16) + popcount(rank << (31 - root % 16));
}

kernel void label_pixels(global const uint *restrict bits, global const uint *restrict links,
                         global const uint *restrict ranks, global const uint *restrict before,
                         global int *restrict labels, int width, int rows) {
  const int x = get_global_id(0) * PAINTED, row = get_global_id(1), words = words_in(width) * rows;
  if (x >= width || row >= rows) return;
  Paint paint = 0;
  PAINT_REGIONS(paint, bits, row * words_in(width) + x / 32, x, label_of(root, ranks, before))
  global int *first = labels + (size_t)row * width + x;
  if (width % PAINTED == 0) *(global Paint *)first = paint;
  else STORE_PAINTED(first, paint, width - x)
}
