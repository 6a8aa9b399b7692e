// The passes that transform the complex table FROM along every axis, and give the output `dst` of the pass STAGE.
//
// @shared
// @pass ${STAGE}_rows transform_lines
#include "fourier-line.h"
// @arg src = ${FROM}
// @arg length = width
// @arg stride = 1
//
// @pass ${STAGE}_slices transform_lines
#include "fourier-line.h"
// @when depth > 1
// @arg src = ${STAGE}_rows.dst
// @arg length = depth
// @arg stride = width * height
//
// @pass ${STAGE} transform_lines
#include "fourier-line.h"
// @arg src = ${STAGE}_slices.dst
// @arg length = height
// @arg stride = width
#include "fourier.h"
#undef STAGE
#undef FROM
