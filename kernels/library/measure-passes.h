// The passes that give `table.table`, with a row for each of `objects.labels` that `choose.kept` keeps, at the place that
// `rows.before` says. They go below object-passes.h, and need measure-launch.h and the settings min_area and drop_border.
//
// @shared
#include "columns.h"
#include "outline.h"
#include "sum.h"

typedef struct {
  Sum x, y, z;
  int pixels;
  Box box;
} Tally;

// One for each label, from 0, and each channel of the intensity.
typedef struct {
  Sum sum;
  int gaps; // pixels without a finite intensity
  uint inverted_least, greatest;
} Light;

// Each run of pixels is summed privately and added to its object once.
//
// @pass tally tally_runs
// @when true ${PROVIDED}
// @arg src = renumbered.numbers(grey)
// @arg intensity = input
// @require width(intensity) == width(src) && height(intensity) == height(src) && depth(intensity) == depth(src) "the picture for intensity must have the input's size"
// @arg slope = slope(intensity)
// @arg intercept = intercept(intensity)
// @arg lanes = channels(intensity)
// @arg tallies = output(${ROOM})
// @arg lights = output((${ROOM} + 1) * lanes)
#include "segment-launch.h"
kernel void tally_runs(global const int *src, global const float *intensity, global Tally *tallies,
                       global Light *lights, int width, int height, int depth, int lanes, Sum slope, Sum intercept) {
  THIS_SEGMENT;
  const size_t row = get_global_id(1) * width;
  for (int x = left; x < right;) {
    const int start = x, label = src[row + x];
    while (x < right && src[row + x] == label) x++;
    if (label == 0) continue;
    for (int lane = 0; lane < lanes; lane++) {
      Sum sum = 0;
      int gaps = 0;
      float least = INFINITY, greatest = -INFINITY;
      ROLLED for (int at = start; at < x; at++) {
        const float value = intensity[(row + at) * lanes + lane];
        if (isfinite(value)) sum += value, least = min(least, value), greatest = max(greatest, value);
        else gaps++;
      }
      global Light *light = &lights[(size_t)label * lanes + lane];
      add_to(&light->sum, sum * slope + (x - start - gaps) * intercept);
      if (gaps) atomic_add(&light->gaps, gaps);
      atomic_max(&light->inverted_least, ~key_of(least));
      atomic_max(&light->greatest, key_of(greatest));
    }
    global Tally *tally = &tallies[label - 1];
    atomic_add(&tally->pixels, x - start);
    add_to(&tally->x, (Sum)(start + x - 1) * (x - start) / 2);
    add_to(&tally->y, (Sum)y * (x - start));
    add_to(&tally->z, (Sum)z * (x - start));
    take_in_run(&tally->box, start, x, y, z, width, height, depth);
  }
}

// @pass choose choose_objects
// @when true ${PROVIDED}
// @arg tallies = tally.tallies
// @arg kept = output(${ROOM})
// @arg heights = output(${ROOM})
// @arg length = count(tallies)
// @global max(length, 1)
// @local up to GPU ? 64 : 1
kernel void choose_objects(global const Tally *tallies, global uint *kept, global uint *heights, int length, int width, int height,
                           int depth, float min_area, int drop_border) {
  const int i = get_global_id(0);
  if (i >= length) return;
  const Tally tally = tallies[i];
  const bool is_on_border = max(tally.box.from_left, tally.box.from_right) == width ||
                            max(tally.box.from_top, tally.box.from_bottom) == height ||
                            max(tally.box.from_front, tally.box.from_back) == depth;
  kept[i] = tally.pixels > 0 && tally.pixels >= min_area && !(drop_border && is_on_border);
  const int slices = !VOLUME ? 1 : HULLS ? tally.box.from_front + tally.box.from_back - depth : 0;
  heights[i] = kept[i] ? slices * (tally.box.from_top + tally.box.from_bottom - height) : 0;
}

#define STAGE boxes
#define COUNTS choose.heights
#include "total-pass.h"
// @arg step = 32768

// Sums about the whole numbers nearest to the object's means. Few digits cancel there, and sums of whole numbers come out
// the same in any order.
typedef struct {
  Sum xx, yy, zz, xy, xz, yz;
  int runs, half_sides, half_diagonals;
} Spread;

// Likewise for each Light, with its extremes in the units of the rescale.
typedef struct {
  Sum squares, least, greatest;
} Contrast;

// `reaches` has two numbers for each row of each object's box: how far it reaches to the right, and to the left.
//
// @pass spread spread_runs
// @when true ${PROVIDED}
// @arg src = renumbered.numbers(grey)
// @arg intensity = input
// @arg slope = slope(intensity)
// @arg intercept = intercept(intensity)
// @arg lanes = channels(intensity)
// @arg tallies = tally.tallies
// @arg lights = tally.lights
// @arg kept = choose.kept
// @arg first_rows = boxes.before
// @arg spreads = output(${ROOM})
// @arg contrasts = output(count(lights))
// @arg reaches = output(2 * boxes.total[0])
#include "segment-launch.h"
kernel void spread_runs(global const int *src, global const float *intensity, global const Tally *tallies,
                        global const Light *lights, global const uint *kept, global const uint *first_rows,
                        global Spread *spreads, global Contrast *contrasts, global int *reaches, int width, int height,
                        int depth, int lanes, Sum slope, Sum intercept) {
  THIS_SEGMENT;
  const size_t row = get_global_id(1) * width;
  for (int x = left; x < right;) {
    const int start = x, label = src[row + x];
    while (x < right && src[row + x] == label) x++;
    if (label == 0 || !kept[label - 1]) continue;
    const Tally tally = tallies[label - 1];
    global Spread *spread = &spreads[label - 1];
    const bool is_first = atomic_inc(&spread->runs) == 0;
    for (int lane = 0; lane < lanes; lane++) {
      const Light light = lights[(size_t)label * lanes + lane];
      global Contrast *contrast = &contrasts[(size_t)label * lanes + lane];
      const Sum mean = rint(light.sum / (tally.pixels - light.gaps));
      Sum squares = 0;
      ROLLED for (int at = start; at < x; at++) {
        const float value = intensity[(row + at) * lanes + lane];
        const Sum off = value * slope + intercept - mean;
        if (isfinite(value)) squares += off * off;
      }
      add_to(&contrast->squares, squares);
      const Sum a = value_of(~light.inverted_least) * slope + intercept, b = value_of(light.greatest) * slope + intercept;
      if (is_first) contrast->least = min(a, b), contrast->greatest = max(a, b);
    }
    const Sum n = x - start;
    const Sum dx = (Sum)(start + x - 1) / 2 - rint(tally.x / tally.pixels);
    const Sum dy = y - rint(tally.y / tally.pixels), dz = z - rint(tally.z / tally.pixels);
    add_to(&spread->xx, n * dx * dx + n * (n * n - 1) / 12);
    add_to(&spread->yy, n * dy * dy);
    add_to(&spread->xy, n * dx * dy);
    if (VOLUME) {
      add_to(&spread->zz, n * dz * dz);
      add_to(&spread->xz, n * dx * dz);
      add_to(&spread->yz, n * dy * dz);
    } else {
      int2 outline = 0;
      for (int at = start; at < x; at++) outline += outline_through(src, label, at, y, width, height);
      atomic_add(&spread->half_sides, outline.x), atomic_add(&spread->half_diagonals, outline.y);
    }
    if (VOLUME && !HULLS) continue;
    const int rows = tally.box.from_top + tally.box.from_bottom - height, slice = VOLUME ? z - (depth - tally.box.from_back) : 0;
    global int *own = reaches + 2 * ((size_t)first_rows[label - 1] + slice * rows + y - (height - tally.box.from_bottom));
    atomic_max(&own[0], x), atomic_max(&own[1], width - start);
  }
}

#include "hull-passes.h"

#define PAST_WHOLE(mean) ((mean) - rint(mean))

#define STAGE rows
#define COUNTS choose.kept
#include "total-pass.h"

// @pass table list_objects
// @when true ${PROVIDED}
// @param LANES = width(tally.lights) / (width(tally.tallies) + 1)
// @arg tallies = tally.tallies
// @arg lights = tally.lights
// @arg contrasts = spread.contrasts
// @arg kept = choose.kept
// @arg places = rows.before
// @arg spreads = spread.spreads
// @arg reaches = hulls.reaches
// @arg first_rows = boxes.before
// @arg step_y = pixel_width ? pixel_height / pixel_width : 1
// @arg step_z = pixel_depth ? pixel_depth / pixel_width : 1
// @arg names = names.names
// @arg is_renumbered = ${IS_RENUMBERED}
// @arg table = output(rows.total[0])
// @arg length = count(tallies)
// @arg pixel_size = pixel_width * pixel_height * (VOLUME ? pixel_depth : 1)
// @global max(length, 1)
// @local up to GPU ? 64 : 1
kernel void list_objects(global const Tally *tallies, global const Light *lights, global const Contrast *contrasts,
                         global const uint *kept, global const uint *places,
                         global const Spread *spreads, global const int *reaches, global const uint *first_rows,
                         global Object *table, int length, int width, int height, int depth, Real pixel_size,
                         Real step_y, Real step_z, global const int *names, int is_renumbered) {
  const int i = get_global_id(0);
  if (i >= length || !kept[i]) return;
  const Tally tally = tallies[i];
  global Object *object = &table[places[i]];
  object->label = LABEL_OF(i + 1);
  object->SIZE = tally.pixels;
  object->centroid_x = tally.x / tally.pixels;
  object->centroid_y = tally.y / tally.pixels;
  IN_VOLUME(object->centroid_z = tally.z / tally.pixels);
  SET_BOX_COLUMNS(object, tally.box);
  const Spread spread = spreads[i];
  const Real n = tally.pixels;
  for (int lane = 0; lane < LANES; lane++) {
    const Light light = lights[(size_t)(i + 1) * LANES + lane];
    const Contrast contrast = contrasts[(size_t)(i + 1) * LANES + lane];
    const Real known = tally.pixels - light.gaps, off = PAST_WHOLE(light.sum / known);
    object->mean_intensity OF(lane) = light.sum / known;
    object->min_intensity OF(lane) = known > 0 ? contrast.least : NAN;
    object->max_intensity OF(lane) = known > 0 ? contrast.greatest : NAN;
    object->sum_intensity OF(lane) = light.sum;
    object->std_intensity OF(lane) = known > 0 ? sqrt(fmax(contrast.squares / known - off * off, 0)) : NAN;
  }
  const Real dx = PAST_WHOLE(tally.x / n), dy = PAST_WHOLE(tally.y / n), dz = PAST_WHOLE(tally.z / n);
  const Real xx = spread.xx / n - dx * dx, yy = (spread.yy / n - dy * dy) * step_y * step_y;
  const Real zz = (spread.zz / n - dz * dz) * step_z * step_z, xy = (spread.xy / n - dx * dy) * step_y;
  const Real xz = (spread.xz / n - dx * dz) * step_z, yz = (spread.yz / n - dy * dz) * step_y * step_z;
  global const int *own = reaches + 2 * (size_t)first_rows[i];
  Real major, minor;
#if VOLUME
  spread_in_volume(xx, yy, zz, xy, xz, yz, &major, &minor);
#if HULLS
  long in_hull = 0;
  for (int row = 0; row < object->bbox_height * object->bbox_depth; row++, own += 2) in_hull += max(own[0] + own[1] - width, 0);
  object->solidity = n / in_hull;
#endif
#else
  spread_in_plane(xx, yy, xy, &major, &minor);
  object->eccentricity = major > 0 ? sqrt(1 - minor / major) : 0;
  object->perimeter = step_y == 1 ? (spread.half_sides + spread.half_diagonals * sqrt((Real)2)) / 2 : NAN;
  const int rows = object->bbox_height;
  object->solidity = n / (hull_reach(own, rows) + hull_reach(own + 1, rows) - (long)rows * width);
#endif
  object->axis_major_length = sqrt((VOLUME ? 20 : 16) * major);
  object->axis_minor_length = sqrt((VOLUME ? 20 : 16) * minor);
#if CALIBRATED
  object->PHYSICAL_SIZE = tally.pixels * pixel_size;
#endif
}
