// What follows from an object's outline and spread, as scikit-image's regionprops defines it.
#pragma once
#include "sample.h"

INLINE bool has_label(global const int *labels, int label, int x, int y, int width, int height) {
  return x >= 0 && x < width && y >= 0 && y < height && labels[(size_t)y * width + x] == label;
}

INLINE bool is_on_outline(global const int *labels, int label, int x, int y, int width, int height) {
  return has_label(labels, label, x, y, width, height) &&
         !(has_label(labels, label, x - 1, y, width, height) && has_label(labels, label, x + 1, y, width, height) &&
           has_label(labels, label, x, y - 1, width, height) && has_label(labels, label, x, y + 1, width, height));
}

// What a pixel adds to the perimeter, in halves of a side (x) and of a diagonal (y), by how the outline goes through it.
INLINE int2 outline_through(global const int *labels, int label, int x, int y, int width, int height) {
  if (!is_on_outline(labels, label, x, y, width, height)) return 0;
  int beside = 0, aslant = 0;
  ROLLED for (int k = 0; k < 9; k++)
    if (k != 4 && is_on_outline(labels, label, x + k % 3 - 1, y + k / 3 - 1, width, height)) beside += k % 2, aslant += 1 - k % 2;
  if ((beside == 2 || beside == 3) && aslant <= 2) return (int2)(2, 0);
  if ((beside == 0 && aslant == 2) || (beside == 1 && aslant == 3)) return (int2)(0, 2);
  return beside == 1 && (aslant == 1 || aslant == 2) ? 1 : 0;
}

// How far an object's pixels reach at half-row `at`, in half pixels. `reaches` has every other value, and 0 for a gap.
INLINE int reach_at(global const int *reaches, int rows, int at) {
  if (at % 2) return reaches[at - 1] ? 2 * reaches[at - 1] + 1 : 0;
  return 2 * max(at ? reaches[at - 2] : 0, at < 2 * rows ? reaches[at] : 0);
}

// The sum over an object's rows of how far its convex hull reaches on one side. The hull is that of the middles of the
// pixels' sides.
INLINE long hull_reach(global const int *reaches, int rows) {
  long sum = 0;
  for (int from = 0, to; from < 2 * rows; from = to) {
    const long start = reach_at(reaches, rows, from);
    long rise = reach_at(reaches, rows, to = 2 * rows) - start;
    ROLLED for (int at = to - 1; at > from; at--) {
      const int reach = reach_at(reaches, rows, at);
      if (reach && (reach - start) * (to - from) > rise * (at - from)) rise = reach - start, to = at;
    }
    ROLLED for (int at = from | 1; at < to; at += 2) sum += (start * (to - from) + rise * (at - from)) / (2 * (to - from));
  }
  return sum;
}

// The greatest and least eigenvalue of a plane's covariances.
INLINE void spread_in_plane(Real xx, Real yy, Real xy, Real *greatest, Real *least) {
  const Real middle = (xx + yy) / 2, gap = hypot((xx - yy) / 2, xy);
  *greatest = middle + gap, *least = fmax(middle - gap, 0);
}

INLINE void spread_in_volume(Real xx, Real yy, Real zz, Real xy, Real xz, Real yz, Real *greatest, Real *least) {
  const Real middle = (xx + yy + zz) / 3, a = xx - middle, b = yy - middle, c = zz - middle;
  const Real gap = sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
  const Real determinant = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz);
  const Real third = gap > 0 ? acospi(clamp(determinant / (2 * gap * gap * gap), (Real)-1, (Real)1)) / 3 : 0;
  *greatest = middle + 2 * gap * cospi(third), *least = fmax(middle + 2 * gap * cospi(third + (Real)2 / 3), 0);
}
