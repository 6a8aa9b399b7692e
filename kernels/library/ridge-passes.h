// The passes of ridges.cl for its scale number SCALE, where IS_WANTED. They blur by PREFIX sigma in the pass STAGE, and
// keep the greater of that picture's score and the one of the pass BEFORE.
//
// @shared
#include "gaussian-passes.h"

#if SCALE == 1
// @pass norm find_greatest_norm
// @when method == FRANGI && gamma == 0
// @arg blurred = ${STAGE}.dst
// @arg greatest = output(1)
// @arg scale = [sigma_x, sigma_y, sigma_z]
#endif

// @pass score_${SCALE} score_ridges
// @when scales >= ${SCALE}
// @arg blurred = ${STAGE}.dst
// @arg before = ${BEFORE}.dst
// @arg dst = output(width, height, depth)
// @arg scale = [${PREFIX}sigma_x, ${PREFIX}sigma_y, ${PREFIX}sigma_z]
// @arg is_first = ${SCALE} == 1
// @arg rule = method
// @arg facing = dark ? 1 : -1
// @arg contrast = method == FRANGI && gamma == 0 ? norm.greatest[0] / 2 : gamma
// @halo 2
#undef SCALE
#undef STAGE
#undef PREFIX
#undef BEFORE
