// @title Find maxima
// @group Measurement
// @about Lists the spots: the pixels above a level that nothing within a radius exceeds.
//
// Maxima of one value that lie within the radius of each other, as on a saturated spot, count once, at the first.
// By default the level lies halfway between the picture's least and greatest value.
//
// @let radius = 5 [1..50]
// @arg level = 0.5 * range.ends[0] + 0.5 * range.ends[1] [0..white]
#define MOST_RADIUS 512
#define LAYOUT grey
#include "library/radius.h"
#include "library/footprint.h"
#include "library/voxel.h"
// @param VOLUME = depth > 1
#include "library/range-passes.h"

#define STAGE dilate
#define FROM input
#define GREATEST 1
#include "library/extreme-passes.h"

#include "library/pieces.h"

#define IS_MAXIMUM(i) (src[i] > level && src[i] == greatest[i])
#define IS_SPOT(i) (IS_MAXIMUM(i) && is_first_of_set(links, width * height * depth, i))

// Of each earlier row within reach, a maximum joins the nearest on either side, since those have joined the ones beyond.
// Likewise one right above or behind it stands for all that lie further that way.
//
// @pass ties join_ties
#include "library/chords.h"
// @arg src = input(grey)
// @arg greatest = dilate.dst
// @arg links = output(roundup(width * height * depth + 1, 16))
#include "library/segment-launch.h"
kernel void join_ties(global const T *src, global const T *greatest, global const int *chords, global uint *links,
                      int width, int height, int depth, int3 reach, float level) {
  THIS_SEGMENT;
  for (int x = left, i = get_global_id(1) * width + left; x < right; x++, i++) {
    if (!IS_MAXIMUM(i)) continue;
    const bool has_behind = z && reach.z && IS_MAXIMUM(i - width * height), has_above = y && reach.y && IS_MAXIMUM(i - width);
    ROLLED for (int dz = -min(has_behind ? 1 : reach.z, z); dz <= 0; dz++) {
      const int far = dz ? (has_behind ? 0 : reach.y) : has_above ? 1 : reach.y;
      ROLLED for (int dy = -min(far, y); dy <= (dz ? min(far, height - 1 - y) : 0); dy++) {
        const int middle = i + (dz * height + dy) * width, chord = CHORD_AT(reach, dy, dz);
        ROLLED for (int way = -1; way <= (middle == i ? -1 : 1); way += 2) {
          const int last = min(chord, way < 0 ? x : width - 1 - x);
          int step = middle == i;
          while (step <= last && !IS_MAXIMUM(middle + way * step)) step++;
          if (step <= last) join_voxels(links, width * height * depth, i, middle + way * step);
        }
      }
    }
  }
}

// @pass spots count_spots
// @arg src = input(grey)
// @arg greatest = dilate.dst
// @arg links = ties.links
// @arg counts = output(height * depth)
// @global height * depth
// @local up to 32
kernel void count_spots(global const T *src, global const T *greatest, global const uint *links, global uint *counts,
                        int width, int height, int depth, float level) {
  const int row = get_global_id(0);
  if (row >= height * depth) return;
  uint count = 0;
  for (int x = 0; x < width; x++) count += IS_SPOT(row * width + x);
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
// @arg links = ties.links
// @arg before = count.before
// @arg table = output(count.total[0])
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @global height * depth
// @local up to 32
kernel void list_spots(global const T *src, global const T *greatest, global const uint *links, global const uint *before,
                       global Spot *table, int width, int height, int depth, float level, Real slope, Real intercept) {
  const int row = get_global_id(0);
  if (row >= height * depth) return;
  global Spot *spot = table + before[row];
  for (int x = 0; x < width; x++) {
    if (!IS_SPOT(row * width + x)) continue;
    spot->x = x, spot->y = row % height;
#if VOLUME
    spot->z = row / height;
#endif
    spot++->value = src[row * width + x] * slope + intercept;
  }
}
