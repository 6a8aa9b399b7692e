// @title Find shift
// @group Frequencies
// @about Tells how far the picture lies from a reference, to a twentieth of a pixel.
//
// Set reference to a picture of the same size, such as file("first.tif"). More smoothing suits noisier pictures.
#include "library/shift.h"
#define MOVING input(grey)
#include "library/calm-passes.h"
#define REFERENCE original
#include "library/shift-passes.h"
