// The passes that take the least or, where GREATEST is 1, the greatest value of the picture FROM over the shape of
// footprint.h. They give the output `dst` of the pass STAGE.
//
// @shared
#define IS_SMALL shape == SQUARE && radius_x == radius_y && (depth == 1 || !radius_z) && radius_x <= (GPU ? 5 : 2)
#if GREATEST
// @pass ${STAGE}_small dilate
#define KIND LINE_GREATEST
#else
// @pass ${STAGE}_small erode
#define KIND LINE_LEAST
#endif
#include "small-pass.h"

// @pass ${STAGE}_disc extreme_of_disc
#include "footprint-pass.h"
// @when shape == DISC
// @arg greatest = ${GREATEST}
// @require radius_x <= 512 "a disc's radius may be 512"
// @global GPU ? width * channels : (width * channels + 63) / 64, (height - 1) / (GPU ? 32 : 256) + 1, depth
// @local up to GPU ? 32 : 1, GPU ? 4 : 1

#define RESULTS GPU ? 31 : 128
#define MID_BYTES sample_bytes
#define LINES_ABREAST 8 / sample_bytes
#define IS_NARROW 0
#define IS_WANTED shape == SQUARE
#include "line-passes.h"
#undef STAGE
#undef FROM
#undef GREATEST
#include "disc.h"
#include "morphology.h"
