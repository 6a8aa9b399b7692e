// @title Correct drift
// @group Frequencies
// @about Moves each point in time back onto the first, to a twentieth of a pixel.
//
// The table `drift.table` has the shifts. They are found in `guide`, which for stains is the first, so that all move alike.
// Where the scene changes much, against=PREVIOUS adds up the shifts from each picture to the next.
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

// @pass keep keep_reference
// @require depth == 1 || time_points > 1 "this is one volume, with no points in time. If its slices are the pictures to align, run it by planes (--planes)"
// @arg src = guide.values
// @arg last = previous(next, guide.values)
// @arg earlier = output(width, height, depth, grey)
// @arg next = output(width, height, depth, grey)
// @arg moves_on = against == PREVIOUS
kernel void keep_reference(global const float *src, global const float *last, global float *earlier, global float *next,
                           int width, int height, int depth, int moves_on) {
  THIS_VOXEL;
  earlier[i] = last[i];
  next[i] = moves_on ? src[i] : last[i];
}

#define PICTURE guide.values
#define REFERENCE keep.earlier
#include "library/shift-passes.h"

// It takes `reference` only to know whether one is given.
//
// @pass drift add_shift
// @arg reference = array(1, 0)
// @require against == FIRST || count(reference) == 1 "a reference goes with against=FIRST"
// @arg steps = shift.steps
// @arg last = previous(sum)
// @arg table = output(1)
// @arg sum = output(3)
// @arg moves_on = against == PREVIOUS
// @global 1
// @local 1
kernel void add_shift(global const int *steps, global const int *last, global Shift *table, global int *sum, int moves_on,
                      global const float *reference) {
  (void)reference;
  const int3 all = vload3(0, steps) + (moves_on ? vload3(0, last) : (int3)0);
  vstore3(all, 0, sum);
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
