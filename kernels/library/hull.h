// How far the convex hull of an object in a volume reaches along each row of its box, on one side. As in scikit-image,
// the hull is that of the middles of the voxels' faces. Each slice's section through it is found by asking which point
// of the section lies farthest in a direction.
#pragma once
#include "sample.h"

#ifdef cl_khr_fp64
#define HULL_SLACK 1e-9
#else
#define HULL_SLACK 1e-3f
#endif

// Both lists have an entry for each row of each slice, with the other side's between them.
typedef struct {
  global const int *reaches; // 0 where the row is empty
  global const int *corners; // of each slice's own hull: rows counted from 1, and then zeros
  int rows, slices;
} Side;

#define IN_ROW(list, side, y, z) (list)[2 * ((size_t)(z) * (side).rows + (y))]

// `level` counts half slices, and `extent` is how far it lies in the direction that was asked for.
typedef struct {
  Real x, y, extent;
  int level;
} HullPoint;

// Andrew's monotone chain.
INLINE void find_corners(global int *corners, Side side, int z) {
  int count = 0;
  for (int y = 0; y < side.rows; y++) {
    const long x = IN_ROW(side.reaches, side, y, z);
    if (!x) continue;
    for (; count > 1; IN_ROW(corners, side, --count, z) = 0) {
      const int a = IN_ROW(corners, side, count - 2, z) - 1, b = IN_ROW(corners, side, count - 1, z) - 1;
      const long start = IN_ROW(side.reaches, side, a, z);
      if ((IN_ROW(side.reaches, side, b, z) - start) * (y - a) > (x - start) * (b - a)) break;
    }
    IN_ROW(corners, side, count++, z) = y + 1;
  }
}

// The middle of the voxel that lies farthest in a slice that is not empty. `across` is not negative.
INLINE HullPoint farthest_voxel(Side side, int z, Real across, Real down) {
  int first = 0;
  for (int last = side.rows - 1; first < last;) {
    const int middle = (first + last) / 2;
    const int a = IN_ROW(side.corners, side, middle, z) - 1, b = IN_ROW(side.corners, side, middle + 1, z) - 1;
    if (b >= 0 && across * (IN_ROW(side.reaches, side, b, z) - IN_ROW(side.reaches, side, a, z)) + down * (b - a) > 0)
      first = middle + 1;
    else last = middle;
  }
  const int y = IN_ROW(side.corners, side, first, z) - 1, x = IN_ROW(side.reaches, side, y, z);
  const HullPoint point = {x, y, across * x + down * y, 2 * z + 1};
  return point;
}

INLINE Real share_at(int level, HullPoint before, HullPoint after) {
  return (Real)(level - before.level) / (after.level - before.level);
}

// It lies on a line between two faces, before and after the slice. Whichever face juts out most replaces one of them.
RARE HullPoint farthest_in_section(Side side, int z, Real across, Real down) {
  HullPoint before = farthest_voxel(side, 0, across, down), after = farthest_voxel(side, side.slices - 1, across, down);
  before.level--, after.level++;
  for (int round = 0; round < 3 * side.slices; round++) {
    HullPoint best = before;
    Real most = HULL_SLACK;
    for (int slice = 0; slice < side.slices; slice++) {
      if (!IN_ROW(side.corners, side, 0, slice)) continue;
      const HullPoint voxel = farthest_voxel(side, slice, across, down);
      ROLLED for (int step = -1; step <= 1; step++) {
        HullPoint face = voxel;
        face.level += step;
        if (!step && across >= fabs(down)) face.x += 0.5f, face.extent += across / 2;
        else if (!step) face.y += down < 0 ? -0.5f : 0.5f, face.extent += fabs(down) / 2;
        const Real excess = face.extent - mix(before.extent, after.extent, share_at(face.level, before, after));
        if (excess > most) most = excess, best = face;
      }
    }
    if (most == HULL_SLACK) break;
    if (best.level <= 2 * z + 1) before = best;
    else after = best;
  }
  const Real share = share_at(2 * z + 1, before, after);
  const HullPoint point = {mix(before.x, after.x, share), mix(before.y, after.y, share),
                           mix(before.extent, after.extent, share), 2 * z + 1};
  return point;
}

// Likewise within the section: a line from above a row to below it moves out until it is an edge.
INLINE void find_hull_reaches(global int *reaches, Side side, int z) {
  const HullPoint bottom = farthest_in_section(side, z, 0, 1);
  HullPoint above = farthest_in_section(side, z, 0, -1), below = bottom;
  bool is_edge = false;
  for (int y = ceil(above.y - HULL_SLACK); y <= bottom.y + HULL_SLACK; y++) {
    if (y > below.y + HULL_SLACK) above = below, below = bottom, is_edge = false;
    Real x = 0;
    for (int round = 0; round < 4 * (side.rows + side.slices); round++) {
      const Real slope = (below.x - above.x) / (below.y - above.y), scale = 1 / fmax(1, fabs(slope));
      x = above.x + slope * (y - above.y);
      if (is_edge) break;
      const HullPoint point = farthest_in_section(side, z, scale, -slope * scale);
      if ((is_edge = point.extent <= (x - slope * y) * scale + HULL_SLACK)) break;
      x = point.x;
      if (point.y < y - HULL_SLACK) above = point;
      else if (point.y > y + HULL_SLACK) below = point;
      else break;
    }
    IN_ROW(reaches, side, y, z) = x + HULL_SLACK;
  }
}
