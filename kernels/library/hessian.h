// The eigenvalues of a picture's second derivatives, which are differences of differences as NumPy's `gradient` takes
// them: centred, but one-sided at the border and beside NaN. With VOLUME as 0 each slice is taken alone.
#pragma once
#include "cell-launch.h"

#define AXES (VOLUME ? 3 : 2)
// xx, yy, xy, and in a volume zz, xz and yz.
#define TERMS (VOLUME ? 6 : 3)
#define FIRST_AXIS(term) ((term) == 3 ? 2 : (term) == 1 || (term) == 5)
#define SECOND_AXIS(term) ((term) >= 3 ? 2 : (term) > 0)
#define UNIT(axis) ((int3)((axis) == 0, (axis) == 1, (axis) == 2))

INLINE float value_at(global const float *src, int3 size, int3 at) {
  const bool is_inside = (uint)at.x < size.x && (uint)at.y < size.y && (uint)at.z < size.z;
  return is_inside ? src[(size_t)(at.z * size.y + at.y) * size.x + at.x] : NAN;
}

INLINE float difference(float before, float own, float after) {
  if (own != own) return own;
  return before == before ? (after == after ? (after - before) / 2 : own - before) : after == after ? after - own : 0;
}

RARE float term_at(global const float *src, int3 size, int3 at, int term) {
  const int3 step = UNIT(FIRST_AXIS(term));
  float slopes[3];
  for (int i = 0; i < 3; i++) {
    const int3 there = at + (i - 1) * UNIT(SECOND_AXIS(term));
    slopes[i] = difference(value_at(src, size, there - step), value_at(src, size, there), value_at(src, size, there + step));
  }
  return difference(slopes[0], slopes[1], slopes[2]);
}

// Each term is times the `scale` of both its axes. Lanes past the row's end are NaN.
INLINE void hessian_of(Values *terms, global const float *src, int3 size, int3 at, float3 scale) {
  const long steps[3] = {1, size.x, (long)size.x * size.y};
  const float scales[3] = {scale.x, scale.y, scale.z};
  // Two steps from the middle are inside along y and z. Along x they may run into the next row, in lanes that are mended.
  const bool is_inner = at.y >= 2 && at.y + 2 < size.y && (!VOLUME || (at.z >= 2 && at.z + 2 < size.z)) && size.x >= LANES;
  global const float *middle = src + at.z * steps[2] + at.y * steps[1] + at.x;
  Values sum = is_inner ? 0 : NAN;
  UNROLL for (int term = 0; term < TERMS; term++) {
    const long a = steps[FIRST_AXIS(term)], b = steps[SECOND_AXIS(term)];
    const int lanes = size.x - at.x;
#define TAP(offset) load_real(middle + (offset), lanes)
    terms[term] = is_inner ? ((TAP(b + a) - TAP(b - a)) - (TAP(a - b) - TAP(-a - b))) * 0.25f : (Values)0;
    if (FLOATING && is_inner) sum += terms[term] + TAP(a) + TAP(-a);
  }
  const CELL(int) x = at.x + LANE_NUMBERS;
  sum = x < 2 || x + 2 >= size.x ? (Values)NAN : sum;
  if (ANY(isnan(sum))) {
    float sums[LANES], own[LANES];
    TO_ARRAY(sum, sums);
    UNROLL for (int term = 0; term < TERMS; term++) {
      TO_ARRAY(terms[term], own);
      _Pragma("unroll 1") for (int i = 0; i < LANES; i++)
        if (sums[i] != sums[i]) own[i] = term_at(src, size, at + (int3)(i, 0, 0), term);
      terms[term] = FROM_ARRAY(own);
    }
  }
  UNROLL for (int term = 0; term < TERMS; term++) terms[term] *= scales[FIRST_AXIS(term)] * scales[SECOND_AXIS(term)];
}

// Multiplies the terms by their RESCALING, and gives that.
INLINE Values rescale(Values *terms) {
  Values size = 0;
  UNROLL for (int i = 0; i < TERMS; i++) size += fabs(terms[i]);
  const Values by = RESCALING(size, Values);
  UNROLL for (int i = 0; i < TERMS; i++) terms[i] *= by;
  return by;
}

// Jacobi's rotations stay accurate where two eigenvalues are equal, as in a tube or a sheet. The cubic's roots do not.
#define ROTATIONS (VOLUME ? 10 : 1)

// In no order.
INLINE void eigenvalues_of(Values *eigenvalues, const Values *terms) {
  Values a = terms[0], b = terms[1], ab = terms[2];
#if VOLUME
  Values c = terms[3], ac = terms[4], bc = terms[5];
#endif
  for (int i = 0; i < ROTATIONS; i++) {
    const Values gap = (b - a) * 0.5f, radius = sqrt(gap * gap + ab * ab);
    const Values tangent = radius > 0 ? ab / (gap < 0 ? gap - radius : gap + radius) : (Values)0;
    a -= tangent * ab, b += tangent * ab;
#if VOLUME
    // The axes then change places, so that the next rotation takes the next pair.
    const Values cosine = 1 / sqrt(1 + tangent * tangent), first = a;
    ab = cosine * (tangent * ac + bc), bc = cosine * (ac - tangent * bc), ac = 0;
    a = b, b = c, c = first;
#endif
  }
  eigenvalues[0] = a, eigenvalues[1] = b;
#if VOLUME
  eigenvalues[2] = c;
#endif
}
