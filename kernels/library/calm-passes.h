// The passes that give the picture MOVING without its spikes as `calm.dst`, and its `scale.bits`. They need shift.h.
//
// @shared
// @pass calm calm_picture
// @arg src = ${MOVING}
// @arg dst = output(width, height, depth, grey, fill=none)
#define PICTURE calm.dst
#include "scale-pass.h"
