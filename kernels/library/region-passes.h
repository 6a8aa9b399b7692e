// The passes that give `runs.bits` and `join.links` of the picture FROM. With ZEROS as 1 the regions are those of
// zeros, and are joined to the outside where they touch the border. DIAGONALS says whether corners connect.
//
// @shared
#include "bits-pass.h"
// @pass join join_runs
// @when true ${PROVIDED}
// @arg bits = runs.bits
// @arg links = output((count(bits) + 1) * min(16, (width + 1) / 2))
// @arg depth = depth
// @arg diagonals = ${DIAGONALS}
// @arg bordered = ${ZEROS}
// @global (width + 31) / 32, height * depth
#include "regions.h"
