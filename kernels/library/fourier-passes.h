// The passes that transform the complex table FROM along every axis, and give the output `dst` of the pass STAGE.
// A table that is larger than the picture has PAD_X, PAD_Y and PAD_Z defined, as in `+ 2 * margin`.
//
// @shared
// @pass ${STAGE}_rows transform_lines
#include "fourier-line.h"
// @arg src = ${FROM}
// @arg length = width ${PAD_X}
// @arg stride = 1
//
// @pass ${STAGE}_slices transform_lines
#include "fourier-line.h"
// @when depth > 1
// @arg src = ${STAGE}_rows.dst
// @arg length = depth ${PAD_Z}
// @arg stride = (width ${PAD_X}) * (height ${PAD_Y})
//
// @pass ${STAGE} transform_lines
#include "fourier-line.h"
// @arg src = ${STAGE}_slices.dst
// @arg length = height ${PAD_Y}
// @arg stride = width ${PAD_X}
#include "fourier.h"
#undef STAGE
#undef FROM
