// The setting that says whether pixels touch at their corners.
//
// @shared
// @let connectivity = 8 [4, 8]
// @require connectivity == 4 || connectivity == 8 || depth > 1 && (connectivity == 6 || connectivity == 26) "connectivity must be 4 or 8, which in a volume mean 6 and 26"
#pragma once
#define DIAGONALS connectivity == 8 || connectivity == 26
