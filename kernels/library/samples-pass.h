// The lines of a pass that takes the input as one long row of `samples`, whose runs are all aligned.
//
// @shared
// @axes xyz
// @param RUN = !GPU ? 16 : max(4, 16 / sample_bytes) [4, 8, 16]
// @arg src = input(${LAYOUT})
// @arg samples = count(src)
// @global (samples + RUN - 1) / RUN
// @local up to 256
// @round local
// @halo 0
#include "run.h"
