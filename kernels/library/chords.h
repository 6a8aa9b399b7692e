// The lines that give a pass the shape of footprint.h.
//
// @shared
// @arg reach = [radius_x, radius_y, ${REACH_Z}]
// @arg chords = array(((int)radius_y + 1) * (${REACH_Z} + 1), shape == SQUARE ? (int)radius_x : ${LEFT_OVER} < 0 ? -1 : (int)(radius_x * sqrt(max(${LEFT_OVER}, 0))))
