// @title Convolve
// @group Filters
// @about Filters by any mask of weights, written in rows or read from a file.
//
// The mask is laid on the picture as it is written, without mirroring, and its middle weight lies on the pixel.
// A flat mask filters each slice of a volume, and one from a file of several slices reaches through it.
// Alpha is kept, since a mask that sums to 0 would leave nothing to see.
//
// @arg mask = [[0, -1, 0], [-1, 5, -1], [0, -1, 0]]
// @arg offset = 0
// @require count(mask) <= 16384 "the mask may have 16384 weights"
//
// @param MASK_WIDTH = width(mask)
// @param MASK_HEIGHT = height(mask)
// @param MASK_DEPTH = depth(mask)
// @param RADIUS = max(MASK_WIDTH * MASK_HEIGHT * MASK_DEPTH > 225 ? 65 : 0, max(MASK_WIDTH, MASK_HEIGHT) / 2)
// @arg src = input(packed)
#include "library/strip-launch.h"
// @param ROWS = RADIUS > 2 ? 64 : GPU && RADIUS < 2 ? 6 : 8 [4, 6, 8, 16, 32, 64, 128]
// @arg depth = depth
// @global (width * CHANNELS + RUN - 1) / RUN, (height + ROWS - 1) / ROWS, depth
// @halo MASK_WIDTH / 2, MASK_HEIGHT / 2, MASK_DEPTH / 2
#include "library/strip.h"

#define ABOVE (MASK_HEIGHT / 2)
#define BELOW (MASK_HEIGHT - 1 - ABOVE)

// The slice that slice k of the mask lies on.
#define SLICE(k) (src + slice_start(strip, (k) - MASK_DEPTH / 2, depth))
#define OWN_SLICE SLICE(MASK_DEPTH / 2)

RARE Floats convolve_with_gaps(global const T *src, Strip strip, int dy, int depth, constant float *mask, float offset) {
  const Floats own = load_floats(OWN_SLICE, strip, 0, dy);
  Floats sum = offset;
  for (int i = 0; i < MASK_WIDTH * MASK_HEIGHT * MASK_DEPTH; i++) {
    const int column = i % MASK_WIDTH, row = i / MASK_WIDTH % MASK_HEIGHT, k = i / MASK_WIDTH / MASK_HEIGHT;
    sum += mask[i] * load_or(SLICE(k), strip, column - MASK_WIDTH / 2, dy + row - ABOVE, own);
  }
  return sum;
}

kernel void convolve(global const T *restrict src, global T *restrict dst, int width, int height, int depth,
                     constant float *mask, float offset) {
  const Strip strip = this_strip(width * CHANNELS, height);
  if (is_outside(strip)) return;
  dst += slice_start(strip, 0, depth);
  const Ints is_alpha = columns_of(strip) % CHANNELS >= COLOURS;
  // The rows under way. Each row that comes in is read once, and added to all of them by the mask's rows in turn.
  Floats sums[MASK_HEIGHT] = {0};
  UNROLL_ROWS for (int dy = -ABOVE; dy < ROWS + BELOW; dy++) {
    UNROLL_TAPS for (int j = 0; j < MASK_HEIGHT - 1; j++) sums[j] = sums[j + 1];
    sums[MASK_HEIGHT - 1] = offset;
    for (int k = 0; k < MASK_DEPTH; k++) {
      UNROLL_TAPS for (int i = 0; i < MASK_WIDTH; i++) {
        const Floats values = load_floats(SLICE(k), strip, i - MASK_WIDTH / 2, dy);
        UNROLL_TAPS for (int j = 0; j < MASK_HEIGHT; j++)
          sums[j] += mask[((k + 1) * MASK_HEIGHT - 1 - j) * MASK_WIDTH + i] * values;
      }
    }
    if (dy >= BELOW && ANY_NAN_LANE(sums[0])) sums[0] = convolve_with_gaps(src, strip, dy - BELOW, depth, mask, offset);
    store(dst, strip, dy - BELOW, saturated(select(sums[0], load_floats(OWN_SLICE, strip, 0, dy - BELOW), is_alpha)));
  }
}
