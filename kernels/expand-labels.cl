// @title Expand labels
// @group Labels
// @about Grows labelled objects into the background by a distance, each pixel going to the nearest.
// @sample mask
//
// The distance counts a pixel's width, or with physical the unit of the picture's spacing.
//
// @let distance = 5.0 [0..50]
// @let physical = 0 [0, 1]
// @let reach = physical && pixel_width ? distance / pixel_width : distance
#include "library/voxel.h"
#include "library/calibrated.h"
// @require reach >= 0 && reach <= 1024 "the distance must be from 0 to 1024 pixels"
// @arg labels = output(width, height, depth)
// @arg squares = output(width, height, depth)

// @pass start start_inside
// @arg src = input(grey)
// @halo 0
kernel void start_inside(global const LabelSample *src, global int *labels, global float *squares, int width,
                         int height, int depth) {
  THIS_VOXEL;
  labels[i] = as_label(src[i]);
  squares[i] = labels[i] ? 0 : INFINITY;
}

// The nearest label is found along each axis in turn, as the square of its distance is a sum over them.
//
// @pass across take_nearest
// @arg known = start.labels
// @arg known_squares = start.squares
// @arg axis = 0
// @arg pitch = 1
// @halo floor(reach), 0, 0
//
// @pass through take_nearest
// @arg known = across.labels
// @arg known_squares = across.squares
// @arg axis = 2
// @arg pitch = pixel_depth ? pixel_depth / pixel_width : 1
// @when depth > 1
// @halo 0, 0, floor(reach / pitch)
//
// @pass down take_nearest
// @arg known = through.labels
// @arg known_squares = through.squares
// @arg axis = 1
// @arg pitch = pixel_width ? pixel_height / pixel_width : 1
// @halo 0, floor(reach / pitch), 0
kernel void take_nearest(global const int *known, global const float *known_squares, global int *labels,
                         global float *squares, int width, int height, int depth, int axis, float pitch, float reach) {
  THIS_VOXEL;
  const int at = axis == 0 ? x : axis == 1 ? y : z, length = axis == 0 ? width : axis == 1 ? height : depth;
  const int stride = axis == 0 ? 1 : axis == 1 ? width : width * height;
  float least = known_squares[i];
  int label = known[i];
  for (int step = 1; step < length && step * pitch <= reach && step * pitch * (step * pitch) < least; step++) {
    for (int side = -step; side <= step; side += 2 * step) {
      if (at + side < 0 || at + side >= length) continue;
      const float square = fma(step * pitch, step * pitch, known_squares[i + side * stride]);
      if (square < least && square <= reach * reach) least = square, label = known[i + side * stride];
    }
  }
  labels[i] = label, squares[i] = least;
}
