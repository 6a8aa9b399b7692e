// @title Equalise histogram
// @group Point and colour
// @about Spreads the grey values evenly from black to white (histogram equalization), which brings out contrast.
//
// @param BINS = sample_bytes == 1 ? 256 : 65536
#include "library/histogram-passes.h"
#include "library/scan.h"

// @pass curve make_curve
// @arg range = range.range
// @arg counts = count.counts
// @arg curve = output(BINS)
// @arg full_scale = white
// @global local_width
// @local up to SCAN_GROUP
// @require local_width <= SCAN_GROUP
kernel void make_curve(global const uint *range, global const uint *counts, global T *curve, float full_scale) {
  local uint sums[SCAN_GROUP];
  const Part part = scan_parts(counts, BINS, sums);
  // For bytes, as in OpenCV, the darkest value that occurs becomes black, so its own pixels are left out of the count.
  uint darkest = 0;
#if BITS(T) == 8
  for (int bin = 0; bin < BINS && darkest == 0; bin++) darkest = counts[bin];
#endif
  const float step = (Real)full_scale / max(part.total - darkest, 1u);
  uint so_far = part.before;
  for (int bin = part.first; bin < part.end; bin++) {
    so_far += counts[bin];
    const bool is_flat = darkest == part.total;
    curve[bin] = to_sample(is_flat ? edge_of(bins_of(range), bin) : sub_sat(so_far, darkest) * step);
  }
}

// The curve gives the values at the bins' middles.
INLINE float between_bins(global const T *curve, Bins bins, float value) {
  const Real place = clamp((value - bins.low) * bins.per_unit - (Real)0.5f, (Real)0, (Real)(BINS - 1));
  const int bin = min((int)place, BINS - 2);
  return mix((float)curve[bin], (float)curve[bin + 1], (float)(place - bin));
}

// @pass apply apply_curve
// @arg range = range.range
// @arg curve = curve.curve
// @global (pixels + RUN - 1) / RUN
// @local up to 256
// @round local
kernel void apply_curve(global const T *restrict src, global const uint *range, global const T *restrict curve,
                        global T *restrict dst, int pixels) {
  const int first = get_global_id(0) * RUN;
  if (first >= pixels) return;
  const Bins bins = bins_of(range);
  LANE lanes[RUN];
  TO_LANES(load_run(src, first, pixels), lanes);
  UNROLL for (int i = 0; i < RUN; i++) {
    const int bin = bin_of(bins, lanes[i]);
    if (HAS_BIN_FOR_EACH_VALUE) lanes[i] = curve[bin];
    else if (bin >= 0) lanes[i] = to_sample(between_bins(curve, bins, lanes[i]));
  }
  store_run(dst, first, pixels, FROM_LANES(lanes));
}
