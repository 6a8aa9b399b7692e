// @title Histogram
// @group Measurement
// @about Counts how many pixels have each grey value, as a table.
//
// By default 8 and 16 bits get a bin for each value, and other types 256 bins from their least to their greatest.
//
// @let bins = sample_bytes == 2 ? 65536 : 256
// @let low = 0
// @let high = 0
// @require bins >= 1 && bins <= 1 << 20 && bins == (int)bins "bins must be a whole number from 1 to 1048576"
// @require low <= high "low must not be above high"
//
// @param BINS = bins
// @param LOW = low == high ? 0 : ((slope(src) > 0 ? low : high) - intercept(src)) / slope(src)
// @param HIGH = low == high ? 0 : ((slope(src) > 0 ? high : low) - intercept(src)) / slope(src)
#include "library/histogram-passes.h"

typedef struct {
  Real value; // where the bin starts
  uint count;
} Bin;

// @pass table list_bins
// @arg range = range.range
// @arg counts = count.counts
// @arg histogram = output(BINS)
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @global BINS
kernel void list_bins(global const T *src, global const uint *range, global const uint *counts, global Bin *histogram,
                      Real slope, Real intercept) {
  const int bin = get_global_id(0);
  // A falling rescale turns the order of the bins round, and a bin of several values then starts at its other edge.
  const int row = slope > 0 ? bin : BINS - 1 - bin, edge = bin + (slope < 0 && !HAS_BIN_FOR_EACH_VALUE);
  histogram[row].value = edge_of(bins_of(range), edge) * slope + intercept;
  histogram[row].count = counts[bin];
}
