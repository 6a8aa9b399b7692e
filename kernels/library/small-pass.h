// The lines of a pass that is built for one small radius, and works on a plane in strips. IS_SMALL says when it runs.
// While a slider is dragged, the general passes after it do its work.
//
// @shared
// @axes xy
// @param SMALL = ${IS_SMALL}
// @meanwhile SMALL = 0
// @when SMALL
// @param RADIUS = ${PREFIX}radius_x
// @require ${PREFIX}radius_y == RADIUS && RADIUS <= 512 "the pass for a small radius takes one radius"
// @arg src = ${FROM}(${LAYOUT})
// @arg dst = output(stored)
// @halo RADIUS
#include "strip-launch.h"
// @param CHANNELS = ${CHANNEL_COUNT}
