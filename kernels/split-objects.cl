// @title Split objects
// @group Segmentation
// @about Labels a mask's objects, and cuts those that touch where they are narrowest.
// @sample mask
//
// Two parts come apart if each is thicker than the neck between them by more than `tolerance`, as a radius.
//
// @let tolerance = 1.0 [0..10]
#include "library/voxel.h"
// @param CHANNELS = channels
#define FROM input
#include "library/distance-passes.h"

// @pass land turn_over
// @arg distances = distance.dst
// @arg heights = output(width, height, depth, fill=none)
kernel void turn_over(global const float *distances, global float *heights, int width, int height, int depth) {
  THIS_VOXEL;
  heights[i] = distances[i] > 0 ? -distances[i] : NAN;
}

#define CORNERS 1
#define LANDSCAPE land.heights
#define ALLOWED land.heights
#include "library/pit-passes.h"
#define HEIGHTS land.heights
#define SEEDS number.numbers
#include "library/watershed-passes.h"
