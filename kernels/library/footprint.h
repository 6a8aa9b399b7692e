// The setting `shape`, for the top of a source that has those of radius.h. A disc is a ball in a volume, and an
// ellipse where the radii differ.
//
// A kernel learns the shape from `chords`: how far it reaches along x for each dy and dz from 0 up, or -1.
//
// @shared
// @param SQUARE = 0
// @param DISC = 1
// @let shape = SQUARE [SQUARE, DISC]
// @require shape == SQUARE || shape == DISC "shape must be SQUARE or DISC"
#pragma once
#include "sample.h"

#define REACH_Z (depth > 1 ? (int)radius_z : 0)
#define LEFT_OVER (1 + 1e-12 - pow(1.0 * (i % ((int)radius_y + 1)) / max(radius_y, 1), 2) - pow(1.0 * (i / ((int)radius_y + 1)) / max(radius_z, 1), 2))
#define CHORD_AT(reach, dy, dz) chords[abs(dz) * (reach.y + 1) + abs(dy)]
