// @title Convolve
// @group Filters
// @about Filters by any mask of weights, written in rows or read from a file.
//
// The mask is laid on the picture as it is written, without mirroring, and its middle weight lies on the pixel.
// Alpha is kept, since a mask that sums to 0 would leave nothing to see.
//
// @arg mask = [[0, -1, 0], [-1, 5, -1], [0, -1, 0]]
// @arg offset = 0
// @require count(mask) <= 16384 "the mask may have 16384 weights"
//
// @param MASK_WIDTH = width(mask)
// @param MASK_HEIGHT = height(mask)
// @param RADIUS = max(MASK_WIDTH * MASK_HEIGHT > 225 ? 65 : 0, max(MASK_WIDTH, MASK_HEIGHT) / 2)
// @arg src = input(packed)
#include "library/strip-launch.h"
// @param ROWS = RADIUS > 2 ? 64 : GPU && RADIUS < 2 ? 4 : 8 [4, 8, 16, 32, 64, 128]
#include "library/strip.h"

#define ABOVE (MASK_HEIGHT / 2)
#define BELOW (MASK_HEIGHT - 1 - ABOVE)

RARE Floats convolve_with_gaps(global const T *src, Strip strip, int dy, constant float *mask, float offset) {
  const Floats own = load_floats(src, strip, 0, dy);
  Floats sum = offset;
  for (int i = 0; i < MASK_WIDTH * MASK_HEIGHT; i++)
    sum += mask[i] * load_or(src, strip, i % MASK_WIDTH - MASK_WIDTH / 2, dy + i / MASK_WIDTH - ABOVE, own);
  return sum;
}

kernel void convolve(global const T *restrict src, global T *restrict dst, int width, int height, constant float *mask,
                     float offset) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  const Ints is_alpha = columns_of(strip) % CHANNELS >= COLOURS;
  // The rows under way. Each row that comes in is read once, and added to all of them by the mask's rows in turn.
  Floats sums[MASK_HEIGHT] = {0};
  UNROLL_ROWS for (int dy = -ABOVE; dy < ROWS + BELOW; dy++) {
    UNROLL_TAPS for (int j = 0; j < MASK_HEIGHT - 1; j++) sums[j] = sums[j + 1];
    sums[MASK_HEIGHT - 1] = offset;
    UNROLL_TAPS for (int i = 0; i < MASK_WIDTH; i++) {
      const Floats values = load_floats(src, strip, i - MASK_WIDTH / 2, dy);
      UNROLL_TAPS for (int j = 0; j < MASK_HEIGHT; j++)
        sums[j] += mask[(MASK_HEIGHT - 1 - j) * MASK_WIDTH + i] * values;
    }
    if (dy >= BELOW && ANY_NAN_LANE(sums[0])) sums[0] = convolve_with_gaps(src, strip, dy - BELOW, mask, offset);
    store(dst, strip, dy - BELOW, saturated(select(sums[0], load_floats(src, strip, 0, dy - BELOW), is_alpha)));
  }
}
