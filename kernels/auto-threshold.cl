// @title Automatic threshold
// @group Thresholds
// @about Makes a mask at the level that Li's, the triangle or Yen's method finds in the histogram, and tells that level.
//
// Li's suits most fluorescence, the triangle a few faint objects on much background, and Yen's small bright spots.
//
// @param LI = 0
// @param TRIANGLE = 1
// @param YEN = 2
// @let method = LI [LI, TRIANGLE, YEN]
// @require method == LI || method == TRIANGLE || method == YEN "method must be LI, TRIANGLE or YEN"
// @param BINS = sample_bytes > 1 && (!is_float || method == LI) ? 65536 : 256
#define WHOLE_BINS
#define OUT uchar
#include "library/histogram-passes.h"
#include "library/best.h"

// Li's level settles within some tens of steps.
#define MOST_STEPS 1000

// The least cross-entropy, by Li and Tam's iteration from the mean. Values count from the first bin that is occupied.
// Each part of the histogram has its pixels in `part_counts`, and the sum of their values in `part_sums`.
INLINE Real li(global const uint *counts, int first, uint total, local const uint *part_counts,
               local const ulong *part_sums, bool is_whole) {
  const int parts = get_local_size(0), each = (BINS + parts - 1) / parts;
  ulong sum = 0;
  for (int i = 0; i < parts; i++) sum += part_sums[i];
  Real level = (Real)sum / total, before = -1;
  for (int step = 0; step < MOST_STEPS && fabs(level - before) > (is_whole ? 0.5f : 0); step++) {
    const int split = first + (int)level;
    ulong dark = 0, dark_sum = 0;
    for (int i = 0; i < split / each; i++) dark += part_counts[i], dark_sum += part_sums[i];
    for (int bin = max(split / each * each, first); bin <= split; bin++)
      dark += counts[bin], dark_sum += (ulong)(bin - first) * counts[bin];
    if (dark_sum == 0) return 0;
    const Real low = (Real)dark_sum / dark, high = (Real)(sum - dark_sum) / (total - dark);
    before = level, level = (high - low) / log(high / low);
  }
  return level;
}

// @pass choose choose_level
// @arg range = range.range
// @arg counts = count.counts
// @arg level = output(1)
// @arg rule = method
// @global local_width
// @local up to GPU ? SCAN_GROUP : 8
// @require local_width <= SCAN_GROUP
kernel void choose_level(global const uint *range, global const uint *counts, global float *level, int rule) {
  local uint part_counts[SCAN_GROUP];
  local ulong part_sums[SCAN_GROUP];
  local Real scores[SCAN_GROUP];
  local int places[SCAN_GROUP];
  const int item = get_local_id(0), items = get_local_size(0);
  const Part part = scan_parts(counts, BINS, part_counts);
  Best peak = NO_BEST, lowest = NO_BEST, highest = NO_BEST;
  for (int bin = part.first; bin < part.end; bin++)
    if (counts[bin]) try_place(&peak, bin, counts[bin]), try_place(&lowest, bin, 0), try_place(&highest, bin, bin);
  const int top = best_of_group(peak, scores, places).place;
  const int first = best_of_group(lowest, scores, places).place, last = best_of_group(highest, scores, places).place;

  ulong own = 0;
  for (int bin = max(part.first, first); bin < part.end; bin++)
    own += (ulong)counts[bin] * (rule == YEN ? counts[bin] : bin - first);
  part_sums[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);

  // The triangle lies over the longer tail, and its places count from that tail's end.
  const bool is_mirrored = rule == TRIANGLE && top - first < last - top;
  const int base = is_mirrored ? last - top : top - first;
  ulong dark = part.before, dark_squares = 0, squares = 0;
  for (int i = 0; i < items; i++) squares += part_sums[i], dark_squares += i < item ? part_sums[i] : 0;
  Best best = NO_BEST;
  for (int bin = max(part.first, first); rule != LI && bin < min(part.end, last + 1); bin++) {
    const int place = is_mirrored ? last - bin : bin - first;
    dark += counts[bin], dark_squares += (ulong)counts[bin] * counts[bin];
    const Real pairs = (Real)dark * (part.total - dark);
    if (rule == TRIANGLE && place < base) try_place(&best, place, (Real)counts[top] * place - (Real)base * counts[bin]);
    if (rule == YEN && bin < last) try_place(&best, place, pairs / dark_squares * pairs / (squares - dark_squares));
  }
  const int place = best_of_group(best, scores, places).place;

  if (item != 0) return;
  const Bins bins = bins_of(range);
  Real bin = first;
  if (part.total == 0) bin = NAN;
  else if (first < last && rule == LI) bin += li(counts, first, part.total, part_counts, part_sums, bins.is_whole);
  else if (first < last) bin = is_mirrored ? last - place : first + place;
  // Rounded down, so that it never reaches the next whole value.
  const Real exact = edge_of(bins, bins.is_whole ? bin : bin + 0.5f);
  *level = bins.is_whole ? convert_float_rtn(exact) : exact;
}

#include "library/level-mask-pass.h"
