// The pass `runs`, which packs the picture FROM into `bits`: its zeros where ZEROS is 1, else the other pixels.
//
// @shared
// @pass runs pack_bits
// @when true ${PROVIDED}
// @arg src = ${FROM}(packed)
// @arg zeros = ${ZEROS}
// @arg bits = output((width + 31) / 32 * rows)
// @global (width + 31) / 32, rows
#include "bits.h"
