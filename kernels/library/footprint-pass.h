// The lines of a pass that works on cells of the picture FROM, over the shape of footprint.h.
//
// @shared
// @axes xyz
// @arg src = ${FROM}(packed)
// @arg dst = output(stored)
// @arg size = [width * channels, height, depth]
// @arg reach = [radius_x, radius_y, ${REACH_Z}]
// @arg chords = array(((int)radius_y + 1) * (${REACH_Z} + 1), shape == SQUARE ? (int)radius_x : ${LEFT_OVER} < 0 ? -1 : (int)(radius_x * sqrt(max(${LEFT_OVER}, 0))))
// @halo radius_x, radius_y, ${REACH_Z}
// @local up to 32, 4
// @round local
