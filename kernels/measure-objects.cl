// @title Measure objects
// @group Measurement
// @about Counts and measures the connected non-zero regions: a table of area, centroid, bounding box and intensity.
// @sample mask
//
// To measure a mask's objects in another picture, set intensity to original or to file("picture.tif").
// An object keeps its label when others are dropped, so the table always matches the picture label.labels.
//
// @let min_area = 0 [0..2000]
// @let drop_border = 0 [0, 1]
// @let connectivity = 8 [4, 8]
// @require connectivity == 4 || connectivity == 8 "connectivity must be 4 or 8"
//
// @param DIAGONALS = connectivity == 8
// @param CALIBRATED = pixel_width > 0
// @param UNIT = pixel_unit
// @param SCAN_GROUP = local_memory < 8192 ? 32 : 256
// @param T = sample_type
// @param CHANNELS = channels
// @local up to 16, 4
// @round local
//
// @pass runs link_runs
// @arg src = input(packed)
// @arg parents = output(width * height + 1)
// @global (width + 63) / 64, height
//
// @pass join join_runs
// @arg runs = runs.parents
// @arg parents = copy(runs.parents)
//
// @pass rank rank_roots
// @arg parents = join.parents
// @arg ranks = output(width * height)
// @arg counts = output((width + 63) / 64 * height)
// @global (width + 63) / 64, height
//
// @pass count add_up
// @arg counts = rank.counts
// @arg length = count(counts)
// @arg before = output(length)
// @arg total = output(1)
// @global local_width
// @local up to SCAN_GROUP
// @require local_width <= SCAN_GROUP
//
// @pass label label_pixels
// @arg parents = join.parents
// @arg ranks = rank.ranks
// @arg before = count.before
// @arg labels = output
#include "library/labels.h"
#include "library/sum.h"

// All members start at 0 and only grow, so the box is kept as how far it reaches from each side of the picture.
typedef struct {
  Sum x, y, intensity;
  int area, gaps; // the gaps have no finite intensity
  int from_left, from_top, from_right, from_bottom;
} Tally;

// Each run of pixels is summed privately and added to its object once.
//
// @pass tally tally_runs
// @arg labels = label.labels
// @arg intensity = input
// @require width(intensity) == width(labels) && height(intensity) == height(labels) "the picture for intensity must have the input's size"
// @arg slope = slope(intensity)
// @arg intercept = intercept(intensity)
// @arg tallies = output(count.total[0])
// @global (width + 63) / 64, height
kernel void tally_runs(global const int *labels, global const float *intensity, global Tally *tallies, int width,
                       int height, Sum slope, Sum intercept) {
  const Segment segment = this_segment(width, height);
  const int y = segment.y, row = y * width;
  for (int x = segment.left; x < segment.right;) {
    const int start = x, label = labels[row + x];
    Sum sum = 0;
    int gaps = 0;
    for (; x < segment.right && labels[row + x] == label; x++) {
      if (isfinite(intensity[row + x])) sum += intensity[row + x];
      else gaps++;
    }
    if (label == 0) continue;
    global Tally *tally = &tallies[label - 1];
    atomic_add(&tally->area, x - start);
    add_to(&tally->x, (Sum)(start + x - 1) * (x - start) / 2);
    add_to(&tally->y, (Sum)y * (x - start));
    add_to(&tally->intensity, sum * slope + (x - start - gaps) * intercept);
    if (gaps) atomic_add(&tally->gaps, gaps);
    atomic_max(&tally->from_left, x);
    atomic_max(&tally->from_top, y + 1);
    atomic_max(&tally->from_right, width - start);
    atomic_max(&tally->from_bottom, height - y);
  }
}

// @pass choose choose_objects
// @arg tallies = tally.tallies
// @arg kept = output(count.total[0])
// @arg objects = count(tallies)
// @global max(objects, 1)
// @local up to 64
kernel void choose_objects(global const Tally *tallies, global uint *kept, int objects, int width, int height,
                           float min_area, int drop_border) {
  const int i = get_global_id(0);
  if (i >= objects) return;
  const Tally tally = tallies[i];
  const bool is_on_border =
      max(tally.from_left, tally.from_right) == width || max(tally.from_top, tally.from_bottom) == height;
  kept[i] = tally.area >= min_area && !(drop_border && is_on_border);
}

typedef struct {
  int label, area;
  Real centroid_x, centroid_y;
  int bbox_x, bbox_y, bbox_width, bbox_height;
  Real mean_intensity;
#if CALIBRATED
  Real JOIN(JOIN(area_, UNIT), 2);
#endif
} Object;

// @pass rows add_up
// @arg counts = choose.kept
// @arg length = count(counts)
// @arg before = output(count.total[0])
// @arg total = output(1)
// @global local_width
// @local up to SCAN_GROUP
// @require local_width <= SCAN_GROUP
//
// @pass table list_objects
// @arg tallies = tally.tallies
// @arg kept = choose.kept
// @arg rows = rows.before
// @arg table = output(rows.total[0])
// @arg objects = count(tallies)
// @arg pixel_area = pixel_width * pixel_height
// @global max(objects, 1)
// @local up to 64
kernel void list_objects(global const Tally *tallies, global const uint *kept, global const uint *rows,
                         global Object *table, int objects, int width, int height, Real pixel_area) {
  const int i = get_global_id(0);
  if (i >= objects || !kept[i]) return;
  const Tally tally = tallies[i];
  global Object *object = &table[rows[i]];
  object->label = i + 1;
  object->area = tally.area;
  object->centroid_x = tally.x / tally.area;
  object->centroid_y = tally.y / tally.area;
  object->bbox_x = width - tally.from_right;
  object->bbox_y = height - tally.from_bottom;
  object->bbox_width = tally.from_left + tally.from_right - width;
  object->bbox_height = tally.from_top + tally.from_bottom - height;
  object->mean_intensity = tally.intensity / (tally.area - tally.gaps);
#if CALIBRATED
  object->JOIN(JOIN(area_, UNIT), 2) = tally.area * pixel_area;
#endif
}
