// @title Difference of Gaussians
// @group Spots and ridges
// @about Keeps the details between two sizes, such as spots: a narrow blur less a wide one.
//
// @let low_sigma = 2 [0.3..25]
// @let high_sigma = 1.6 * low_sigma [0.3..50]
#define LAYOUT grey
#define OUT float
#define PREFIX low_
#include "library/sigma.h"
#undef PREFIX
#define PREFIX high_
#include "library/sigma.h"
// @let truncate = 4.0
// @require high_sigma >= low_sigma "high_sigma must not be below low_sigma"

#define FROM input
#define STAGE wide
#include "library/gaussian-passes.h"
#undef PREFIX
#undef STAGE
#define PREFIX low_
#define STAGE narrow
#include "library/gaussian-passes.h"

// @pass difference subtract_blurs
// @axes xyz
// @param RUN = GPU ? 4 : 16 [4, 8, 16]
// @arg narrow = narrow.dst
// @arg wide = wide.dst
// @arg dst = output(width, height, depth)
// @arg samples = width * height * depth
// @global (samples + RUN - 1) / RUN
// @local up to 256
// @round local
// @halo 0
#include "library/run.h"
kernel void subtract_blurs(global const float *restrict narrow, global const float *restrict wide,
                           global float *restrict dst, int samples) {
  const int first = get_global_id(0) * RUN;
  if (first >= samples) return;
  store_run(dst, first, samples, load_float_run(narrow, first, samples) - load_float_run(wide, first, samples));
}
