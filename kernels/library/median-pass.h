// The lines of the median's general passes. Their definitions are the same, so that one build serves them.
//
// @shared
#include "footprint-pass.h"
// @param SMALL = ${IS_SMALL}
// @param FEW = !(${IS_SMALL}) && ${SAMPLES} > 1 && ${SAMPLES} <= 49
