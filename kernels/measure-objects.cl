// @title Measure objects
// @group Measurement
// @about Counts and measures labelled objects, or a mask's regions: a table of size, place, shape and intensity.
// @sample mask
// @measures intensity
//
// To measure a mask's objects in another picture, set intensity to original or to file("picture.tif"). With
// original(all), each colour or stain has columns of its own.
// An object keeps its label when others are dropped, so the table always matches the picture objects.labels.
//
// @let min_area = 0 [0..2000]
// @let drop_border = 0 [0, 1]
#include "library/measure-launch.h"
#define EXPECTS_LABELS 0
#include "library/object-passes.h"
#include "library/measure-passes.h"
