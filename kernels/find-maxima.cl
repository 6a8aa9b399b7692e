// @title Find maxima
// @group Measurement
// @about Lists the spots: the pixels above a level that nothing within a radius exceeds.
//
// Of neighbours with one value, only the first counts.
//
// @let radius = 5 [1..50]
// @let level = white / 2.0 [0..white]
#define MOST_RADIUS 512
#define LAYOUT grey
#include "library/radius.h"
#include "library/footprint.h"
#include "library/voxel.h"
// @param VOLUME = depth > 1

#define STAGE dilate
#define FROM input
#define GREATEST 1
#include "library/extreme-passes.h"

INLINE bool is_spot(global const T *src, global const T *greatest, int x, int row, int width, int height, int depth,
                    float level) {
  const int i = row * width + x, y = row % height, z = row / height;
  if (!(src[i] > level && src[i] == greatest[i])) return false;
  FOR_EACH_NEIGHBOUR(true) if (NEIGHBOUR < i && src[NEIGHBOUR] == src[i] && greatest[NEIGHBOUR] == src[i]) return false;
  return true;
}

// @pass spots count_spots
// @arg src = input(grey)
// @arg greatest = dilate.dst
// @arg counts = output(height * depth)
// @global height * depth
// @local up to 32
kernel void count_spots(global const T *src, global const T *greatest, global uint *counts, int width, int height,
                        int depth, float level) {
  const int row = get_global_id(0);
  if (row >= height * depth) return;
  uint count = 0;
  for (int x = 0; x < width; x++) count += is_spot(src, greatest, x, row, width, height, depth, level);
  counts[row] = count;
}

#define STAGE count
#define COUNTS spots.counts
#include "library/total-pass.h"

typedef struct {
#if VOLUME
  int x, y, z;
#else
  int x, y;
#endif
  Real value;
} Spot;

// @pass table list_spots
// @arg src = input(grey)
// @arg greatest = dilate.dst
// @arg before = count.before
// @arg table = output(count.total[0])
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @global height * depth
// @local up to 32
kernel void list_spots(global const T *src, global const T *greatest, global const uint *before, global Spot *table,
                       int width, int height, int depth, float level, Real slope, Real intercept) {
  const int row = get_global_id(0);
  if (row >= height * depth) return;
  global Spot *spot = table + before[row];
  for (int x = 0; x < width; x++) {
    if (!is_spot(src, greatest, x, row, width, height, depth, level)) continue;
    spot->x = x, spot->y = row % height;
#if VOLUME
    spot->z = row / height;
#endif
    spot++->value = src[row * width + x] * slope + intercept;
  }
}
