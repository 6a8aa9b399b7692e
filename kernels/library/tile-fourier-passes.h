// The passes that transform each layer in FROM, as tiled-convolution.h has them, and give the output `dst` of the pass STAGE.
//
// @shared
// @pass ${STAGE}_rows transform_lines
#include "fourier-line.h"
// @when ${LARGE} && width(point.dst) > 1
// @arg src = ${FROM}
// @arg length = tiling.tiling[0].x
// @arg stride = 1
//
// @pass ${STAGE}_slices transform_lines
#include "fourier-line.h"
// @when ${LARGE} && depth(point.dst) > 1
// @arg src = ${STAGE}_rows.dst
// @arg length = tiling.tiling[0].z
// @arg stride = tiling.tiling[0].x * tiling.tiling[0].y
//
// @pass ${STAGE} transform_lines
#include "fourier-line.h"
// @when ${LARGE} && height(point.dst) > 1
// @arg src = ${STAGE}_slices.dst
// @arg length = tiling.tiling[0].y
// @arg stride = tiling.tiling[0].x
#undef STAGE
#undef FROM
