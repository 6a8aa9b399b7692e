// @title Measure objects
// @group Measurement
// @about Counts and measures labelled objects, or a mask's regions: a table of size, place, shape and intensity.
// @sample mask
//
// To measure a mask's objects in another picture, set intensity to original or to file("picture.tif").
// An object keeps its label when others are dropped, so the table always matches the picture objects.labels.
//
// @let min_area = 0 [0..2000]
// @let drop_border = 0 [0, 1]
// @param AUTOMATIC = 0
// @param LABELS = 1
// @param REGIONS = 2
// @let objects = AUTOMATIC [AUTOMATIC, LABELS, REGIONS]
// @require objects >= AUTOMATIC && objects <= REGIONS "objects must be AUTOMATIC, LABELS or REGIONS"
//
// @arg depth = depth
// @param VOLUME = depth > 1
// @param CALIBRATED = pixel_width > 0 && (!VOLUME || pixel_depth > 0)
// @param UNIT = pixel_unit
#include "library/mask-launch.h"
#include "library/object-passes.h"
#include "library/outline.h"
#include "library/sum.h"

// All members start at 0 and only grow, so the box is kept as how far it reaches from each side of the picture.
typedef struct {
  Sum x, y, z, intensity;
  int pixels, gaps; // the gaps have no finite intensity
  int from_left, from_top, from_front, from_right, from_bottom, from_back;
  uint inverted_least, greatest;
} Tally;

// Each run of pixels is summed privately and added to its object once.
//
// @pass tally tally_runs
// @arg labels = objects.labels
// @arg intensity = input
// @require width(intensity) == width(labels) && height(intensity) == height(labels) && depth(intensity) == depth(labels) "the picture for intensity must have the input's size"
// @arg slope = slope(intensity)
// @arg intercept = intercept(intensity)
// @arg tallies = output(objects.total[0])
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
    float least = INFINITY, greatest = -INFINITY;
    for (; x < right && labels[row + x] == label; x++) {
      const float value = intensity[row + x];
      if (isfinite(value)) sum += value, least = min(least, value), greatest = max(greatest, value);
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
    atomic_max(&tally->inverted_least, ~key_of(least));
    atomic_max(&tally->greatest, key_of(greatest));
    atomic_max(&tally->from_left, x);
    atomic_max(&tally->from_top, y + 1);
    atomic_max(&tally->from_right, width - start);
    atomic_max(&tally->from_bottom, height - y);
    if (VOLUME) atomic_max(&tally->from_front, z + 1), atomic_max(&tally->from_back, depth - z);
  }
}

// @pass choose choose_objects
// @arg tallies = tally.tallies
// @arg kept = output(objects.total[0])
// @arg heights = output(objects.total[0])
// @arg length = count(tallies)
// @global max(length, 1)
// @local up to 64
kernel void choose_objects(global const Tally *tallies, global uint *kept, global uint *heights, int length, int width, int height,
                           int depth, float min_area, int drop_border) {
  const int i = get_global_id(0);
  if (i >= length) return;
  const Tally tally = tallies[i];
  const bool is_on_border = max(tally.from_left, tally.from_right) == width ||
                            max(tally.from_top, tally.from_bottom) == height ||
                            max(tally.from_front, tally.from_back) == depth;
  kept[i] = tally.pixels > 0 && tally.pixels >= min_area && !(drop_border && is_on_border);
  heights[i] = kept[i] && !VOLUME ? tally.from_top + tally.from_bottom - height : 0;
}

#define STAGE boxes
#define COUNTS choose.heights
#include "library/total-pass.h"

// Sums about the whole numbers nearest to the object's means. Few digits cancel there, and sums of whole numbers come out
// the same in any order.
typedef struct {
  Sum xx, yy, zz, xy, xz, yz, intensity;
  int runs, half_sides, half_diagonals;
  Sum least, greatest;
} Spread;

// `reaches` has two numbers for each row of each object: how far it reaches to the right, and to the left.
//
// @pass spread spread_runs
// @arg labels = objects.labels
// @arg intensity = input
// @arg slope = slope(intensity)
// @arg intercept = intercept(intensity)
// @arg tallies = tally.tallies
// @arg kept = choose.kept
// @arg first_rows = boxes.before
// @arg spreads = output(objects.total[0])
// @arg reaches = output(2 * boxes.total[0])
// @global (width + 63) / 64, height * depth
kernel void spread_runs(global const int *labels, global const float *intensity, global const Tally *tallies,
                        global const uint *kept, global const uint *first_rows, global Spread *spreads,
                        global int *reaches, int width, int height, int depth, Sum slope, Sum intercept) {
  const int left = get_global_id(0) * SEGMENT, right = min(left + SEGMENT, width);
  const int y = get_global_id(1) % height, z = get_global_id(1) / height;
  if (z >= depth) return;
  const size_t row = get_global_id(1) * width;
  for (int x = left; x < right;) {
    const int start = x, label = labels[row + x];
    while (x < right && labels[row + x] == label) x++;
    if (label == 0 || !kept[label - 1]) continue;
    const Tally tally = tallies[label - 1];
    global Spread *spread = &spreads[label - 1];
    const Sum mean = rint(tally.intensity / (tally.pixels - tally.gaps)), n = x - start;
    Sum squares = 0;
    int2 outline = 0;
    for (int at = start; at < x; at++) {
      const Sum off = intensity[row + at] * slope + intercept - mean;
      if (isfinite(intensity[row + at])) squares += off * off;
      if (!VOLUME) outline += outline_through(labels, label, at, y, width, height);
    }
    const Sum dx = (Sum)(start + x - 1) / 2 - rint(tally.x / tally.pixels);
    const Sum dy = y - rint(tally.y / tally.pixels), dz = z - rint(tally.z / tally.pixels);
    add_to(&spread->intensity, squares);
    if (atomic_inc(&spread->runs) == 0) {
      const Sum a = value_of(~tally.inverted_least) * slope + intercept, b = value_of(tally.greatest) * slope + intercept;
      spread->least = min(a, b), spread->greatest = max(a, b);
    }
    add_to(&spread->xx, n * dx * dx + n * (n * n - 1) / 12);
    add_to(&spread->yy, n * dy * dy);
    add_to(&spread->xy, n * dx * dy);
    if (VOLUME) {
      add_to(&spread->zz, n * dz * dz);
      add_to(&spread->xz, n * dx * dz);
      add_to(&spread->yz, n * dy * dz);
    } else {
      global int *own = reaches + 2 * (first_rows[label - 1] + y - (height - tally.from_bottom));
      atomic_max(&own[0], x), atomic_max(&own[1], width - start);
      atomic_add(&spread->half_sides, outline.x), atomic_add(&spread->half_diagonals, outline.y);
    }
  }
}

#define PAST_WHOLE(mean) ((mean) - rint(mean))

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
  Real min_intensity, max_intensity, sum_intensity, std_intensity, axis_major_length, axis_minor_length;
#if !VOLUME
  Real eccentricity, perimeter, solidity;
#endif
} Object;

#define STAGE rows
#define COUNTS choose.kept
#include "library/total-pass.h"

// @pass table list_objects
// @arg tallies = tally.tallies
// @arg kept = choose.kept
// @arg places = rows.before
// @arg spreads = spread.spreads
// @arg reaches = spread.reaches
// @arg first_rows = boxes.before
// @arg step_y = pixel_width ? pixel_height / pixel_width : 1
// @arg step_z = pixel_depth ? pixel_depth / pixel_width : 1
// @arg table = output(rows.total[0])
// @arg length = count(tallies)
// @arg pixel_size = pixel_width * pixel_height * (VOLUME ? pixel_depth : 1)
// @global max(length, 1)
// @local up to 64
kernel void list_objects(global const Tally *tallies, global const uint *kept, global const uint *places,
                         global const Spread *spreads, global const int *reaches, global const uint *first_rows,
                         global Object *table, int length, int width, int height, int depth, Real pixel_size,
                         Real step_y, Real step_z) {
  const int i = get_global_id(0);
  if (i >= length || !kept[i]) return;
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
  const Spread spread = spreads[i];
  const Real n = tally.pixels, known = tally.pixels - tally.gaps;
  object->mean_intensity = tally.intensity / known;
  object->min_intensity = known > 0 ? spread.least : NAN;
  object->max_intensity = known > 0 ? spread.greatest : NAN;
  object->sum_intensity = tally.intensity;
  const Real off = PAST_WHOLE(tally.intensity / known);
  object->std_intensity = known > 0 ? sqrt(fmax(spread.intensity / known - off * off, 0)) : NAN;
  const Real dx = PAST_WHOLE(tally.x / n), dy = PAST_WHOLE(tally.y / n), dz = PAST_WHOLE(tally.z / n);
  const Real xx = spread.xx / n - dx * dx, yy = (spread.yy / n - dy * dy) * step_y * step_y;
  const Real zz = (spread.zz / n - dz * dz) * step_z * step_z, xy = (spread.xy / n - dx * dy) * step_y;
  const Real xz = (spread.xz / n - dx * dz) * step_z, yz = (spread.yz / n - dy * dz) * step_y * step_z;
  Real major, minor;
#if VOLUME
  spread_in_volume(xx, yy, zz, xy, xz, yz, &major, &minor);
#else
  spread_in_plane(xx, yy, xy, &major, &minor);
  object->eccentricity = major > 0 ? sqrt(1 - minor / major) : 0;
  object->perimeter = step_y == 1 ? (spread.half_sides + spread.half_diagonals * sqrt((Real)2)) / 2 : NAN;
  global const int *own = reaches + 2 * first_rows[i];
  const int rows = object->bbox_height;
  object->solidity = n / (hull_reach(own, rows) + hull_reach(own + 1, rows) - (long)rows * width);
#endif
  object->axis_major_length = sqrt((VOLUME ? 20 : 16) * major);
  object->axis_minor_length = sqrt((VOLUME ? 20 : 16) * minor);
#if CALIBRATED
  object->PHYSICAL_SIZE = tally.pixels * pixel_size;
#endif
}
