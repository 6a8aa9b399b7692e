// @title Ridges
// @group Spots and ridges
// @about Brings out lines and tubes such as vessels and fibres, by Sato's or Frangi's measure of the Hessian.
//
// The result is the greatest over `scales` widths, evenly from sigma to max_sigma. Frangi's measure is from 0 to 1:
// alpha tells tubes from sheets, beta from blobs, and gamma from noise. A gamma of 0 is half of the Hessian's greatest
// norm at the first scale.
//
// @param SATO = 0
// @param FRANGI = 1
// @let method = SATO [SATO, FRANGI]
// @let sigma = 1 [0.5..10]
// @let max_sigma = 9 * sigma [0.5..30]
// @let scales = 5 [1..8]
// @let dark = 0 [0, 1]
// @let alpha = 0.5 [0.1..2]
// @let beta = 0.5 [0.1..2]
// @let gamma = 0.0 [0..white / 4.0]
#include "library/sigma-axes.h"
// @let radius_x = 4.0 * sigma_x
// @let radius_y = 4.0 * sigma_y
// @let radius_z = 4.0 * sigma_z
// @let growth = scales > 1 ? (1.0 * max_sigma / sigma - 1) / (scales - 1) : 0
// @require method == SATO || method == FRANGI "method must be SATO or FRANGI"
// @require scales >= 1 && scales <= 8 && scales == (int)scales "scales must be a whole number from 1 to 8"
// @require scales == 1 || max_sigma >= sigma "max_sigma must not be below sigma"
// @require (1 + (scales - 1) * growth) * max(max(sigma_x, sigma_y), sigma_z) <= 128 "no sigma may be above 128 pixels"
// @require alpha > 0 && beta > 0 && gamma >= 0 "alpha and beta must be above 0, and gamma not below"
// @param VOLUME = depth > 1 && sigma_z > 0
#define OUT float
#include "library/hessian.h"

kernel void find_greatest_norm(global const float *blurred, global float *greatest, int3 size, float3 scale) {
  THIS_CELL;
  Values terms[TERMS], squares = 0;
  hessian_of(terms, blurred, size, at, scale);
  const Values by = rescale(terms);
  UNROLL for (int i = 0; i < TERMS; i++) squares += terms[i] * terms[i] * (FIRST_AXIS(i) == SECOND_AXIS(i) ? 1 : 2);
  float norms[LANES], found = 0;
  TO_ARRAY(sqrt(squares) / by, norms);
  for (int i = 0; i < LANES; i++) found = norms[i] > found && norms[i] < INFINITY ? norms[i] : found;
  // Floats from 0 up sort as their bits do.
  atomic_max((global int *)greatest, as_int(found));
}

// Sorts two eigenvalues for Sato's measure by their values, and for Frangi's by their sizes.
INLINE void order(Values *low, Values *high, bool by_size) {
  const Values a = *low, b = *high;
  const CELL(int) is_sorted = by_size ? fabs(a) <= fabs(b) : a <= b;
  *low = is_sorted ? a : b, *high = is_sorted ? b : a;
}

INLINE Values bell(Values square, Values width) {
  return exp(square * (-0.5f / (width * width)));
}

// `facing` makes the eigenvalues across a ridge positive. The pass of the first scale has nothing `before` it.
kernel void score_ridges(global const float *blurred, global const float *before, global float *restrict dst, int3 size,
                         float3 scale, int is_first, int rule, float facing, float alpha, float beta, float contrast) {
  THIS_CELL;
  Values terms[TERMS], e[AXES];
  hessian_of(terms, blurred, size, at, scale);
  UNROLL for (int i = 0; i < TERMS; i++) terms[i] *= facing;
  const Values by = rescale(terms);
  eigenvalues_of(e, terms);
  order(&e[0], &e[1], rule == FRANGI);
  if (VOLUME) order(&e[1], &e[AXES - 1], rule == FRANGI), order(&e[0], &e[1], rule == FRANGI);

  const Values along = e[0], lesser = e[1], greater = e[AXES - 1], across = lesser * greater;
  Values score = (VOLUME ? sqrt(fabs(across)) : greater) / by;
  if (rule == FRANGI) {
    const Values norm = along * along + lesser * lesser + (VOLUME ? greater * greater : 0);
    score = bell(along * along / across, beta) * (1 - bell(norm, by * contrast));
    if (VOLUME) score *= 1 - bell(lesser * lesser / (greater * greater), alpha);
  }
  const Values own = load_real(blurred + here, lanes), best = is_first ? 0 : load_real(before + here, lanes);
  store_real(dst + here, lanes, isnan(own) ? own : lesser > 0 && greater > 0 && score > best ? score : best);
}

#define FROM input
#define SCALE 1
#define STAGE blur_1
#define PREFIX (1 + 0 * growth) *
#define IS_WANTED scales >= 1
#define BEFORE blur_1
#include "library/ridge-passes.h"

#define SCALE 2
#define STAGE blur_2
#define PREFIX (1 + 1 * growth) *
#define IS_WANTED scales >= 2
#define BEFORE score_1
#include "library/ridge-passes.h"

#define SCALE 3
#define STAGE blur_3
#define PREFIX (1 + 2 * growth) *
#define IS_WANTED scales >= 3
#define BEFORE score_2
#include "library/ridge-passes.h"

#define SCALE 4
#define STAGE blur_4
#define PREFIX (1 + 3 * growth) *
#define IS_WANTED scales >= 4
#define BEFORE score_3
#include "library/ridge-passes.h"

#define SCALE 5
#define STAGE blur_5
#define PREFIX (1 + 4 * growth) *
#define IS_WANTED scales >= 5
#define BEFORE score_4
#include "library/ridge-passes.h"

#define SCALE 6
#define STAGE blur_6
#define PREFIX (1 + 5 * growth) *
#define IS_WANTED scales >= 6
#define BEFORE score_5
#include "library/ridge-passes.h"

#define SCALE 7
#define STAGE blur_7
#define PREFIX (1 + 6 * growth) *
#define IS_WANTED scales >= 7
#define BEFORE score_6
#include "library/ridge-passes.h"

#define SCALE 8
#define STAGE blur_8
#define PREFIX (1 + 7 * growth) *
#define IS_WANTED scales >= 8
#define BEFORE score_7
#include "library/ridge-passes.h"
