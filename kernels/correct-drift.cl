// @title Correct drift
// @group Frequencies
// @about Moves each point in time back onto the first, to a twentieth of a pixel.
//
// The table `drift.table` has the shifts. They are found in `guide`, which for stains is the first, so that all move alike.
// Where the scene changes much, against=PREVIOUS adds up the shifts from each picture to the next.
// A blank picture, which is flat or only noise, keeps the shift of the one before, and nothing is aligned to it.
//
// @param FIRST = 0
// @param PREVIOUS = 1
// @let against = FIRST [FIRST, PREVIOUS]
// @let nearest = 0 [0, 1]
// @require against == FIRST || against == PREVIOUS "against must be FIRST or PREVIOUS"
#include "library/shift.h"
// @param CHANNELS = channels
// @arg values = output(width(guide), height(guide), depth(guide), grey)
// @arg samples = count(values)

// @pass colours take_guide
// @when channels > 1
// @arg guide = input(grey)
// @global samples
// @local up to 64
//
// @pass guide take_guide
// @when channels == 1
// @arg guide = input(channel(0))
// @global samples
// @local up to 64
kernel void take_guide(global const float *guide, global float *values, int samples) {
  if (get_global_id(0) < samples) values[get_global_id(0)] = guide[get_global_id(0)];
}

#define MOVING guide.values
#include "library/calm-passes.h"

// In a scene, the slope between two neighbours goes with that between the next two outwards. In noise it does not.
//
// @pass grain correlate_slopes
// @arg src = calm.dst
// @arg bits = scale.bits
// @arg sums = output(3 * height * depth)
// @global height * depth
// @local up to 32
kernel void correlate_slopes(global const float *src, global const uint *bits, global float *sums, int width, int height,
                             int depth) {
  const int row = get_global_id(0), y = row % height;
  if (row >= height * depth) return;
  const float scale = 1 / as_float(*bits);
  float3 sum = 0;
#define ALONG_X(step) src[row * width + clamp(x + (step), 0, width - 1)]
#define ALONG_Y(step) src[(row - y + clamp(y + (step), 0, height - 1)) * width + x]
  ROLLED for (int x = 0; x < width; x++) {
    const float2 inner = (float2)(ALONG_X(1) - ALONG_X(0), ALONG_Y(1) - ALONG_Y(0)) * scale;
    const float2 outer = (float2)(ALONG_X(2) - ALONG_X(-1), ALONG_Y(2) - ALONG_Y(-1)) * scale;
    // At the border both slopes have a sample in common, and so go together in noise too.
    const float2 inside = (float2)(x > 0 && x + 2 < width, y > 0 && y + 2 < height);
    const float3 products = (float3)(dot(inner * inside, outer), dot(inner, inner), dot(outer, outer));
    if (isfinite(products.y + products.z)) sum += products;
  }
  vstore3(sum, row, sums);
}

// A picture's structure is that correlation, in units of what chance gives, and below all others if the picture is flat.
#define FLAT -FLT_MAX
INLINE bool is_blank_beside(float structure, float other) {
  return structure == FLAT || (other > 8 && structure < max(4.0f, other / 4));
}

// `held` is the reference's structure, and whether there is one yet. `verdict` tells whether either picture is blank, and
// whether this one is the next reference.
//
// @pass judge judge_blanks
// @arg sums = grain.sums
// @arg rows = count(sums) / 3
// @arg pixels = count(calm.dst)
// @arg last = previous(held)
// @arg verdict = output(2)
// @arg held = output(2)
// @arg moves_on = against == PREVIOUS
// @global 1
// @local 1
kernel void judge_blanks(global const float *sums, global const float *last, global int *verdict, global float *held,
                         int rows, float pixels, int moves_on) {
  float3 sum = 0;
  ROLLED for (int row = 0; row < rows; row++) sum += vload3(row, sums);
  const float own = sum.y > 0 && sum.z > 0 ? sum.x / sqrt(sum.y) / sqrt(sum.z) * sqrt(pixels) : FLAT;
  const float other = last[1] > 0 ? last[0] : own;
  const bool is_blank = is_blank_beside(own, other), was_blank = is_blank_beside(other, own);
  verdict[0] = is_blank || was_blank;
  verdict[1] = !is_blank && (moves_on || was_blank);
  held[0] = verdict[1] ? own : other, held[1] = 1;
}

// @pass keep keep_reference
// @require depth == 1 || time_points > 1 "this is one volume, with no points in time. If its slices are the pictures to align, run it by planes (--planes)"
// @arg src = guide.values
// @arg last = previous(next, guide.values)
// @arg earlier = output(width, height, depth, grey)
// @arg next = output(width, height, depth, grey)
// @arg verdict = judge.verdict
kernel void keep_reference(global const float *src, global const float *last, global const int *verdict,
                           global float *earlier, global float *next, int width, int height, int depth) {
  THIS_VOXEL;
  earlier[i] = last[i];
  next[i] = verdict[1] ? src[i] : last[i];
}

#define REFERENCE keep.earlier
#include "library/shift-passes.h"

// @pass power sum_squares
// @arg correlation = correlation.dst
// @arg verdict = judge.verdict
// @arg sums = output(height * depth)
// @global height * depth
// @local up to 32
kernel void sum_squares(global const float2 *correlation, global const int *verdict, global float *sums, int width,
                        int rows) {
  const int row = get_global_id(0);
  if (row >= rows || !verdict[0]) return;
  float sum = 0;
  ROLLED for (int i = row * width; i < (row + 1) * width; i++) sum += correlation[i].x * correlation[i].x;
  sums[row] = sum;
}

// A picture that seems blank may only be faint, so its shift counts if the best correlation is more than chance would
// give. `sum` has the picture's shift, and then the reference's. It takes `reference` only to know whether one is given.
//
// @pass drift add_shift
// @arg reference = array(1, 0)
// @require against == FIRST || count(reference) == 1 "a reference goes with against=FIRST"
// @arg steps = shift.steps
// @arg correlation = correlation.dst
// @arg best = rows.best
// @arg squares = power.sums
// @arg verdict = judge.verdict
// @arg last = previous(sum)
// @arg table = output(1)
// @arg sum = output(6)
// @arg lines = count(best)
// @arg pixels = count(calm.dst)
// @arg is_given = count(reference) > 1
// @global 1
// @local 1
kernel void add_shift(global const int *steps, global const float2 *correlation, global const int *best,
                      global const float *squares, global const int *verdict, global const int *last, global Shift *table,
                      global int *sum, int lines, float pixels, int is_given, global const float *reference) {
  (void)reference;
  float peak = 0, power = 0;
  ROLLED for (int row = 0; verdict[0] && row < lines; row++) peak = max(peak, correlation[best[row]].x), power += squares[row];
  const bool is_found = !verdict[0] || (power > 0 && peak > (sqrt(2 * log(pixels)) + 1.5f) * sqrt(power / pixels));
  const int3 all = is_found ? vload3(0, steps) + vload3(1, last) : vload3(0, last);
  vstore3(all, 0, sum);
  vstore3(verdict[1] && !is_given ? all : vload3(1, last), 1, sum);
  set_shift(table, all);
}

// A voxel is the weighted mean of the known ones around its place, and NaN where the nearest is.
//
// @pass moved move_back
// @arg src = input(packed)
// @arg steps = drift.sum
// @arg dst = output(width, height, depth, stored)
// @require width(guide.values) == width && height(guide.values) == height && depth(guide.values) == depth "the guide must have the input's size"
kernel void move_back(global const T *src, global const int *steps, global T *dst, int width, int height, int depth,
                      int nearest) {
  THIS_VOXEL;
  const int3 shift = vload3(0, steps), last = (int3)(width, height, depth) - 1;
  const int3 rest = (shift % STEPS_PER_PIXEL + STEPS_PER_PIXEL) % STEPS_PER_PIXEL;
  const int3 before = (int3)(x, y, z) + (shift - rest) / STEPS_PER_PIXEL;
  const float3 fraction = convert_float3(rest) / STEPS_PER_PIXEL;
#define SAMPLE_AT(place) src[(size_t)((place.z * height + place.y) * width + place.x) * CHANNELS + channel]
  ROLLED for (int channel = 0; channel < CHANNELS; channel++) {
    const int3 closest = clamp(before + 2 * rest / STEPS_PER_PIXEL, (int3)0, last);
    const T own = SAMPLE_AT(closest);
    float sum = 0, weights = 0;
    ROLLED for (int corner = 0; corner < (VOLUME ? 8 : 4); corner++) {
      const int3 side = (int3)(corner % 2, corner / 2 % 2, corner / 4), place = clamp(before + side, (int3)0, last);
      const float3 shares = fabs(convert_float3(1 - side) - fraction);
      const float weight = shares.x * shares.y * shares.z, value = SAMPLE_AT(place);
      if (weight > 0 && !isnan(value)) sum += weight * value, weights += weight;
    }
    const bool is_taken = nearest || IS_NAN_SAMPLE(own) || (rest.x | rest.y | rest.z) == 0;
    dst[(size_t)i * CHANNELS + channel] = is_taken ? own : to_sample(sum / weights);
  }
}
