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
//
// @arg depth = depth
// @param VOLUME = depth > 1
// @param CALIBRATED = pixel_width > 0 && (!VOLUME || pixel_depth > 0)
// @param UNIT = pixel_unit
#include "library/mask-launch.h"
#define FROM input
#include "library/label-passes.h"
#include "library/sum.h"

// A work-item that walks along a row takes this many pixels.
#define SEGMENT 64

// All members start at 0 and only grow, so the box is kept as how far it reaches from each side of the picture.
typedef struct {
  Sum x, y, z, intensity;
  int pixels, gaps; // the gaps have no finite intensity
  int from_left, from_top, from_front, from_right, from_bottom, from_back;
} Tally;

// Each run of pixels is summed privately and added to its object once.
//
// @pass tally tally_runs
// @arg labels = label.labels
// @arg intensity = input
// @require width(intensity) == width(labels) && height(intensity) == height(labels) && depth(intensity) == depth(labels) "the picture for intensity must have the input's size"
// @arg slope = slope(intensity)
// @arg intercept = intercept(intensity)
// @arg tallies = output(count.total[0])
// @global (width + 63) / 64, height * depth
kernel void tally_runs(global const int *labels, global const float *intensity, global Tally *tallies, int width,
                       int height, int depth, Sum slope, Sum intercept) {
  const int left = get_global_id(0) * SEGMENT, right = min(left + SEGMENT, width);
  const int y = get_global_id(1) % height, z = get_global_id(1) / height;
  if (z >= depth) return;
  const size_t row = get_global_id(1) * width;
  for (int x = left; x < right;) {
    const int start = x, label = labels[row + x];
    Sum sum = 0;
    int gaps = 0;
    for (; x < right && labels[row + x] == label; x++) {
      if (isfinite(intensity[row + x])) sum += intensity[row + x];
      else gaps++;
    }
    if (label == 0) continue;
    global Tally *tally = &tallies[label - 1];
    atomic_add(&tally->pixels, x - start);
    add_to(&tally->x, (Sum)(start + x - 1) * (x - start) / 2);
    add_to(&tally->y, (Sum)y * (x - start));
    add_to(&tally->z, (Sum)z * (x - start));
    add_to(&tally->intensity, sum * slope + (x - start - gaps) * intercept);
    if (gaps) atomic_add(&tally->gaps, gaps);
    atomic_max(&tally->from_left, x);
    atomic_max(&tally->from_top, y + 1);
    atomic_max(&tally->from_right, width - start);
    atomic_max(&tally->from_bottom, height - y);
    if (VOLUME) atomic_max(&tally->from_front, z + 1), atomic_max(&tally->from_back, depth - z);
  }
}

// @pass choose choose_objects
// @arg tallies = tally.tallies
// @arg kept = output(count.total[0])
// @arg objects = count(tallies)
// @global max(objects, 1)
// @local up to 64
kernel void choose_objects(global const Tally *tallies, global uint *kept, int objects, int width, int height,
                           int depth, float min_area, int drop_border) {
  const int i = get_global_id(0);
  if (i >= objects) return;
  const Tally tally = tallies[i];
  const bool is_on_border = max(tally.from_left, tally.from_right) == width ||
                            max(tally.from_top, tally.from_bottom) == height ||
                            max(tally.from_front, tally.from_back) == depth;
  kept[i] = tally.pixels >= min_area && !(drop_border && is_on_border);
}

#if VOLUME
#define SIZE volume
#define PHYSICAL_SIZE JOIN(JOIN(volume_, UNIT), 3)
#else
#define SIZE area
#define PHYSICAL_SIZE JOIN(JOIN(area_, UNIT), 2)
#endif

typedef struct {
  int label, SIZE;
#if VOLUME
  Real centroid_x, centroid_y, centroid_z;
  int bbox_x, bbox_y, bbox_z, bbox_width, bbox_height, bbox_depth;
#else
  Real centroid_x, centroid_y;
  int bbox_x, bbox_y, bbox_width, bbox_height;
#endif
  Real mean_intensity;
#if CALIBRATED
  Real PHYSICAL_SIZE;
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
// @arg places = rows.before
// @arg table = output(rows.total[0])
// @arg objects = count(tallies)
// @arg pixel_size = pixel_width * pixel_height * (VOLUME ? pixel_depth : 1)
// @global max(objects, 1)
// @local up to 64
kernel void list_objects(global const Tally *tallies, global const uint *kept, global const uint *places,
                         global Object *table, int objects, int width, int height, int depth, Real pixel_size) {
  const int i = get_global_id(0);
  if (i >= objects || !kept[i]) return;
  const Tally tally = tallies[i];
  global Object *object = &table[places[i]];
  object->label = i + 1;
  object->SIZE = tally.pixels;
  object->centroid_x = tally.x / tally.pixels;
  object->centroid_y = tally.y / tally.pixels;
  object->bbox_x = width - tally.from_right;
  object->bbox_y = height - tally.from_bottom;
  object->bbox_width = tally.from_left + tally.from_right - width;
  object->bbox_height = tally.from_top + tally.from_bottom - height;
#if VOLUME
  object->centroid_z = tally.z / tally.pixels;
  object->bbox_z = depth - tally.from_back;
  object->bbox_depth = tally.from_front + tally.from_back - depth;
#endif
  object->mean_intensity = tally.intensity / (tally.pixels - tally.gaps);
#if CALIBRATED
  object->PHYSICAL_SIZE = tally.pixels * pixel_size;
#endif
}
