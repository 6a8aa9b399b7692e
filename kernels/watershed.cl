// @title Watershed
// @group Segmentation
// @about Floods the picture from labelled seeds, so that their regions meet on its bright ridges.
//
// Set seeds to a label picture, such as file("seeds.tif") or an earlier step. By default each pit that is deeper than
// `tolerance`, a tenth of the picture's range of values, is a seed. NaN is never flooded.
//
// @let connectivity = 4 [4, 8]
// @arg tolerance = range.tenth[0] [0..white]
#include "library/voxel.h"
// @require connectivity == 4 || connectivity == 8 "connectivity must be 4 or 8, which in a volume mean 6 and 26"

// `ends[0]` is inverted, so that both start at 0 and only grow.
//
// @pass ends find_ends
// @arg src = input(grey)
// @arg ends = output(2)
// @global height * depth
// @local up to 32
kernel void find_ends(global const float *src, global uint *ends, int width, int rows) {
  if (get_global_id(0) >= rows) return;
  float least = INFINITY, greatest = -INFINITY;
  for (int x = 0; x < width; x++) {
    const float value = src[get_global_id(0) * width + x];
    if (isfinite(value)) least = min(least, value), greatest = max(greatest, value);
  }
  atomic_max(&ends[0], ~key_of(least)), atomic_max(&ends[1], key_of(greatest));
}

// @pass range take_tenth
// @arg ends = ends.ends
// @arg tenth = output(1)
// @global 1
// @local 1
kernel void take_tenth(global const uint *ends, global float *tenth) {
  *tenth = fmax(value_of(ends[1]) / 10 - value_of(~ends[0]) / 10, 0.0f);
}

#define CORNERS connectivity == 8
#define LANDSCAPE input(grey)
#define ALLOWED input(grey)
#include "library/pit-passes.h"
#define HEIGHTS input(grey)
#define SEEDS number.numbers
#include "library/watershed-passes.h"
