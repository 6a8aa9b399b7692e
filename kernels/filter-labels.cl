// @title Filter labels
// @group Labels
// @about Keeps the objects whose size, or any other measurement, lies within bounds.
// @sample mask
// @measures intensity
//
// Low and high bound the measurement, which is a column of measure-objects. For those of intensity, set intensity to
// original or to a file.
//
// @let min_area = 50 [0..5000]
// @let max_area = INFINITY
// @let low = -INFINITY
// @let high = INFINITY
// @let drop_border = 0 [0, 1]
// @let renumber = 0 [0, 1]
// @require low <= high "low must not be above high"
#include "library/voxel.h"
#include "library/measure-launch.h"
#define EXPECTS_LABELS 1
#include "library/object-passes.h"

// @pass areas count_pixels
// @arg src = renumbered.numbers
// @arg areas = output(${ROOM} + 1)
// @arg on_border = output(count(areas))
#include "library/segment-launch.h"
kernel void count_pixels(global const int *src, global uint *areas, global uint *on_border, int width, int height,
                         int depth) {
  THIS_SEGMENT;
  global const int *row = src + get_global_id(1) * width;
  const bool is_outer = y == 0 || y == height - 1 || (depth > 1 && (z == 0 || z == depth - 1));
  for (int x = left; x < right;) {
    const int start = x, label = row[x];
    while (x < right && row[x] == label) x++;
    if (label == 0) continue;
    atomic_add(&areas[label], x - start);
    if (is_outer || start == 0 || x == width) atomic_or(&on_border[label], 1);
  }
}

// @pass sized choose_by_size
// @arg areas = areas.areas
// @arg on_border = areas.on_border
// @arg labels = count(areas)
// @arg kept = output(labels)
// @global labels
// @local up to 64
kernel void choose_by_size(global const uint *areas, global const uint *on_border, global uint *kept, int labels,
                           Real min_area, Real max_area, int drop_border) {
  const int i = get_global_id(0);
  if (i >= labels) return;
  kept[i] = areas[i] > 0 && areas[i] >= min_area && areas[i] <= max_area && !(drop_border && on_border[i]);
}

// Without bounds nothing more is measured, and `bounded.kept` stands for `sized.kept`.
#define PROVIDED && (low > -INFINITY || high < INFINITY)
#define WITHOUT_ROW NAN
#include "library/measurement-passes.h"

// @pass bounded choose_by_measurement
// @when true ${PROVIDED}
// @arg sized = sized.kept
// @arg values = measured.values
// @arg labels = count(sized)
// @arg kept = output(labels)
// @global labels
// @local up to 64
kernel void choose_by_measurement(global const uint *sized, global const Real *values, global uint *kept, int labels,
                                  Real low, Real high) {
  const int i = get_global_id(0);
  if (i < labels) kept[i] = sized[i] && values[i] >= low && values[i] <= high;
}
#undef PROVIDED

#define STAGE numbers
#define COUNTS bounded.kept
#include "library/total-pass.h"

// It takes `measurement` so that there is one to choose before any bound is set.
//
// @pass keep keep_labels
// @arg measurement = ${SIZE}
// @arg src = renumbered.numbers
// @arg kept = bounded.kept
// @arg before = numbers.before
// @arg names = names.names
// @arg is_renumbered = ${IS_RENUMBERED}
// @arg labels = output(width, height, depth, fill=none)
kernel void keep_labels(global const int *src, global const uint *kept, global const uint *before, global int *labels,
                        int width, int height, int depth, int renumber, Measurement measurement,
                        global const int *names, int is_renumbered) {
  THIS_VOXEL;
  (void)measurement;
  const int label = src[i];
  labels[i] = !kept[label] ? 0 : renumber ? before[label] + 1 : LABEL_OF(label);
}
