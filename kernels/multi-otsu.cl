// @title Multi-level Otsu
// @group Segmentation
// @about Labels each pixel with its class of brightness, at the levels that best split the histogram, and tells those.
//
// @arg classes = 3 [2..5]
// @param BINS = sample_bytes > 1 && !is_float ? 65536 : 256
#define WHOLE_BINS
#define OUT int
#include "library/histogram-passes.h"
#include "library/best.h"

// The running totals over the bins that are occupied. Row n has those of the first n, and the last of these bins.
typedef struct {
  ulong sum;
  uint count;
  int bin;
} Total;

// @pass totals add_up_bins
// @arg counts = count.counts
// @arg totals = output(BINS + 1)
// @arg occupied = output(1)
// @global local_width
// @local up to GPU ? SCAN_GROUP : 8
// @require local_width <= SCAN_GROUP
kernel void add_up_bins(global const uint *counts, global Total *totals, global int *occupied) {
  local Total parts[SCAN_GROUP];
  const int item = get_local_id(0), items = get_local_size(0), each = (BINS + items - 1) / items;
  const int first = item * each, end = min(first + each, BINS);
  // Here `bin` counts the occupied ones.
  Total own = {0}, before = {0};
  for (int bin = first; bin < end; bin++)
    own.sum += (ulong)bin * counts[bin], own.count += counts[bin], own.bin += counts[bin] > 0;
  parts[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < item; i++) before.sum += parts[i].sum, before.count += parts[i].count, before.bin += parts[i].bin;
  int row = before.bin;
  for (before.bin = first; before.bin < end; before.bin++) {
    const uint count = counts[before.bin];
    before.sum += (ulong)before.bin * count, before.count += count;
    if (count) totals[++row] = before;
  }
  if (item == items - 1) *occupied = row;
}

// What the class of the rows after `from` up to `to` adds to the variance between classes, but for a constant.
INLINE Real spread(global const Total *totals, int from, int to, long middle) {
  const long count = totals[to].count - totals[from].count;
  const Real sum = (long)(totals[to].sum - totals[from].sum) - count * middle;
  return sum * sum / count;
}

// The best split of the first rows into n + 1 classes is a best one into n, and a last class. That class never starts
// earlier for more rows, so each row is searched only between the answers for two others, in ever finer strides.
//
// @pass choose choose_levels
// @arg range = range.range
// @arg totals = totals.totals
// @arg occupied = totals.occupied
// @arg levels = output(classes - 1)
// @arg gains = output((classes - 1) * (BINS + 1))
// @arg starts = output((classes - 1) * (BINS + 1))
// @require classes >= 2 && classes <= 16 "classes must be from 2 to 16"
// @global local_width
// @local up to GPU ? SCAN_GROUP : 8
// @require local_width <= SCAN_GROUP
kernel void choose_levels(global const uint *range, global const Total *totals, global const int *occupied,
                          global float *levels, global Real *gains, global int *starts, int classes) {
  local Real scores[SCAN_GROUP];
  local int places[SCAN_GROUP];
  const int item = get_local_id(0), items = get_local_size(0), rows = *occupied, cuts = min(classes, rows) - 1;
  const long middle = totals[rows].sum / max(totals[rows].count, 1u);
#define AT(cut, row) ((cut) * (BINS + 1) + (row))
  for (int row = 1 + item; row <= rows; row += items) gains[row] = spread(totals, 0, row, middle);
  barrier(CLK_GLOBAL_MEM_FENCE);

  const int strides = 32 - clz(rows);
  for (int round = 0; round < (cuts - 1) * strides; round++) {
    const int cut = 1 + round / strides, stride = 1 << (strides - 1 - round % strides);
    for (int row = cut + (2 * item + 1) * stride; row <= rows; row += 2 * items * stride) {
      const int least = row - stride > cut ? starts[AT(cut, row - stride)] : cut;
      const int most = row + stride <= rows ? min(starts[AT(cut, row + stride)], row - 1) : row - 1;
      Best best = NO_BEST;
      for (int start = least; start <= most; start++)
        try_place(&best, start, gains[AT(cut - 1, start)] + spread(totals, start, row, middle));
      gains[AT(cut, row)] = best.score, starts[AT(cut, row)] = best.place;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }

  Best best = NO_BEST;
  for (int start = cuts + item; cuts > 0 && start < rows; start += items)
    try_place(&best, start, gains[AT(cuts - 1, start)] + spread(totals, start, rows, middle));
  int row = best_of_group(best, scores, places).place;
  if (item != 0) return;
  const Bins bins = bins_of(range);
  // With fewer values than classes, the brightest classes stay empty.
  for (int cut = max(cuts, 0); cut < classes - 1; cut++)
    levels[cut] = !rows ? NAN : bins.is_whole ? edge_of(bins, totals[rows].bin) : bins.high;
  // Where each bin is a class, a level in a bin's middle would cut that class in two.
  const float within = bins.is_whole ? 0 : rows <= classes ? 1 : 0.5f;
  for (int cut = cuts - 1; cut >= 0; row = starts[AT(cut--, row)]) levels[cut] = edge_of(bins, totals[row].bin + within);
}

// @pass label label_classes
// @arg levels = choose.levels
// @arg cuts = count(levels)
// @global (pixels + RUN - 1) / RUN
// @local up to 256
// @round local
kernel void label_classes(global const T *restrict src, global const float *levels, global int *restrict dst,
                          int pixels, int cuts) {
  const int first = get_global_id(0) * RUN;
  if (first >= pixels) return;
  const Floats values = to_floats(load_run(src, first, pixels));
  Ints labels = 0;
  for (int cut = 0; cut < cuts; cut++) labels -= values > levels[cut];
  store_run(dst, first, pixels, labels);
}
