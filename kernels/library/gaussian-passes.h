// The passes that blur the picture FROM by the settings of sigma.h, and give the output `dst` of the pass STAGE.
//
// @shared
#ifdef PREFIX
#define IS_SMALL 0
#else
#define IS_SMALL sigma_x == sigma_y && radius_x == radius_y && (depth == 1 || !radius_z) && radius_x <= (GPU ? (sample_bytes == 1 ? 12 : 6) : is_float ? 4 : 12)
// @pass ${STAGE}_small blur_small
#include "small-pass.h"
// @arg weights = gaussian(max(${PREFIX}sigma_x, 1e-9), RADIUS)
// @param WIDE = !GPU && !is_float && CHANNELS <= 4
// @param ROWS = WIDE ? 128 : RADIUS > 8 ? 64 : RADIUS > 2 ? 32 : 8 [4, 8, 16, 32, 64, 128]
// @global (width * CHANNELS - 1) / (WIDE ? 256 : RUN) + 1, (height + ROWS - 1) / ROWS
// @local up to WIDE ? 1 : 32, WIDE ? 1 : 4
#endif

#define KIND LINE_WEIGHTED
#define RESULTS GPU ? 23 : 6
#define MID_BYTES 4
#define LINES_ABREAST 1
#define IS_NARROW 0
#ifndef IS_WANTED
#define IS_WANTED 1
#endif
#define IS_WEIGHTED 1
#include "line-passes.h"
#ifndef PREFIX
#include "gaussian-small.h"
#endif
