// @title Paint measurement
// @group Labels
// @about Fills each object with one of its measurements, such as its area or its mean intensity.
// @sample mask
// @measures intensity
//
// Set measurement to a column of measure-objects. For those of intensity, set intensity to original or to a file.
//
// @let background = 0.0
// @let min_area = 0 [0..2000]
// @let drop_border = 0 [0, 1]
#include "library/voxel.h"
#include "library/measure-launch.h"
#define EXPECTS_LABELS 1
#include "library/object-passes.h"
#define WITHOUT_ROW background
#include "library/measurement-passes.h"

// @pass paint paint_objects
// @arg labels = renumbered.numbers
// @arg values = measured.values
// @arg dst = output(width, height, depth, fill=none)
kernel void paint_objects(global const int *labels, global const Real *values, global float *dst, int width, int height,
                          int depth) {
  THIS_VOXEL;
  dst[i] = values[labels[i]];
}
