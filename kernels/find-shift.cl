// @title Find shift
// @group Frequencies
// @about Tells how far the picture lies from a reference, to a twentieth of a pixel.
//
// Set reference to a picture of the same size, such as file("first.tif"). More smoothing suits noisier pictures.
#include "library/shift.h"
#define PICTURE input(grey)
#define REFERENCE original
#include "library/shift-passes.h"
