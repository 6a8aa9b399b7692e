// The passes that blur the picture FROM by the settings of sigma.h, and give the output `dst` of the pass STAGE.
//
// @shared
#ifdef PREFIX
#define IS_SMALL 0
#else
#define IS_SMALL sigma_x == sigma_y && radius_x == radius_y && (depth == 1 || !radius_z) && radius_x <= (!is_float && (!GPU || sample_bytes == 1 || local_memory >= 40960) ? 12 : GPU ? 6 : 4)
// @pass ${STAGE}_small blur_small
#include "small-pass.h"
// @arg weights = gaussian(max(${PREFIX}sigma_x, 1e-9), RADIUS)
// @param WIDE = !GPU && !is_float && CHANNELS <= 4
// @param SHARED = GPU && RADIUS > 2 && !is_float && local_memory >= 40960
// @param RUN = !GPU ? 16 : SHARED && width * CHANNELS % 8 == 0 ? 8 : RADIUS > 2 || width * CHANNELS % 16 ? 4 : max(4, 16 / sample_bytes) [4, 8, 16]
// @param ROWS = WIDE ? 128 : SHARED ? 64 / RUN : RADIUS > 8 ? 64 : RADIUS > 2 ? 32 : GPU && RADIUS == 2 ? 16 : 8 [4, 8, 16, 32, 64, 128]
// @global (width * CHANNELS - 1) / (WIDE ? 256 : RUN) + 1, (height + ROWS - 1) / ROWS
// @local up to WIDE ? 1 : SHARED ? 64 / RUN : 32, WIDE ? 1 : SHARED ? 2 * RUN : 4
// @arg tile = local(SHARED ? (local_height * ROWS + 2 * RADIUS) * local_width * RUN / 4 : 1)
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
