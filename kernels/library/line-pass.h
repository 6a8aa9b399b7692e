// The lines that each pass of line-passes.h has. The definitions are the same in all, so that one build serves them.
//
// @shared
// @axes xyz
// @param SMALL = ${IS_SMALL}
// @param FILTER = ${KIND}
// @param BLOCK = ${RESULTS}
// @param ABREAST = GPU ? 1 : ${LINES_ABREAST}
// @param NARROW_SUMS = ${IS_NARROW}
// @param ROOM = min(local_memory - 64, GPU ? 40960 : 262144) / (GPU ? 1 : 16) / (${MID_BYTES})
// @param TILED = ROOM >= (2 * BLOCK + 2 * round(${PREFIX}radius_x)) * CHANNELS
// @arg ${WEIGHTS} = array(1, 1)
// @arg dst = output(stored)
// @round local
