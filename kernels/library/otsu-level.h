// The level that best splits a histogram of histogram.h into dark and bright. It takes one work-group.
#pragma once
#include "histogram.h"
#include "scan.h"

kernel void choose_level(global const uint *range, global const uint *counts, global float *level) {
  local uint part_counts[SCAN_GROUP];
  local Real part_sums[SCAN_GROUP], variances[SCAN_GROUP];
  local int splits[SCAN_GROUP];
  const int item = get_local_id(0), items = get_local_size(0);
  const Part part = scan_parts(counts, BINS, part_counts);
  part_sums[item] = 0;
  for (int bin = part.first; bin < part.end; bin++) part_sums[item] += (Real)bin * counts[bin];
  barrier(CLK_LOCAL_MEM_FENCE);

  // The best split has the greatest variance between its two classes. Each work-item tries those of its own part.
  Real dark = part.before, dark_sum = 0, sum = 0, greatest = 0;
  for (int i = 0; i < items; i++) sum += part_sums[i], dark_sum += i < item ? part_sums[i] : 0;
  int best = 0;
  for (int bin = part.first; bin < part.end; bin++) {
    dark += counts[bin], dark_sum += (Real)bin * counts[bin];
    const Real bright = part.total - dark;
    // A picture of one value has no split, and nothing lies above that value.
    if (counts[bin] && counts[bin] == part.total) greatest = 1, best = bin;
    if (counts[bin] == 0 || bright == 0) continue;
    const Real gap = (sum - dark_sum) / bright - dark_sum / dark, variance = dark * bright * gap * gap;
    if (variance > greatest) greatest = variance, best = bin;
  }
  variances[item] = greatest, splits[item] = best;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item != 0) return;
  for (int i = 1; i < items; i++)
    if (variances[i] > greatest) greatest = variances[i], best = splits[i];
  const Bins bins = bins_of(range);
  *level = edge_of(bins, bins.is_whole ? best : best + 0.5f);
}
