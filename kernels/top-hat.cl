// @title Top-hat
// @group Morphology
// @about Removes an uneven background: keeps the bright details that the shape does not fit into.
//
// @let radius = 15 [1..100]
#define MOST_RADIUS 512
#include "library/radius.h"
#include "library/footprint.h"

#define STAGE erode
#define FROM input
#define GREATEST 0
#include "library/extreme-passes.h"

#define STAGE dilate
#define FROM erode.dst
#define GREATEST 1
#include "library/extreme-passes.h"

// @pass subtract subtract_background
// @arg background = dilate.dst
#include "library/samples-pass.h"
kernel void subtract_background(global const T *restrict src, global const T *restrict background,
                                global T *restrict dst, int samples) {
  const int first = get_global_id(0) * RUN;
  if (first >= samples) return;
  const Run values = load_run(src, first, samples), below = load_run(background, first, samples);
#if FLOATING
  const Run details = values - below;
#else
  const Run details = min(sub_sat(values, below), (Run)GREATEST_SAMPLE);
#endif
  int lanes[RUN];
  UNROLL for (int i = 0; i < RUN; i++) lanes[i] = (first + i) % CHANNELS >= COLOURS;
  store_run(dst, first, samples, CONVERT(LANE)(FROM_LANES(lanes)) != (LANE)0 ? values : details);
}
