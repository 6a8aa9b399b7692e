// The lines of a pass that works on cells of the picture FROM, over the shape of footprint.h.
//
// @shared
// @axes xyz
// @arg src = ${FROM}(packed)
// @arg dst = output(stored)
// @arg size = [width * channels, height, depth]
#include "chords.h"
// @halo radius_x, radius_y, ${REACH_Z}
// @local up to 32, 4
// @round local
