// @title Rolling ball
// @group Morphology
// @about Subtracts an uneven background: the height that a ball reaches when it is pushed up under each pixel.
//
// The radius should exceed that of the largest object. `ball_height` is the ball's radius along the values, and
// `light` is for dark objects on a light background, which becomes `brightest`. Where the type does not tell that, it is
// 0, for the picture's own. Below 255 it also flattens the ball for floats.
//
// @let radius = 50 [1..200]
#define MOST_RADIUS 512
#include "library/radius.h"
// @let brightest = white > 1 && white <= 65535 ? white : 0
// @let light = 0 [0, 1]
// @require brightest >= 0 && brightest <= FLT_MAX "brightest must be a number from 0 up"
#define BRIGHTEST (brightest ? brightest : peak.size[0])
// @axes xyz
// @arg width = width
// @arg height = height
// @arg depth = depth
// @arg reach = [radius_x, radius_y, depth > 1 ? radius_z : 0]
// @local up to 32, 4
// @round local
#include "library/cells.h"

// Pixels are looked at in square blocks, and a work-item makes a patch of results that is a cell wide.
#define BLOCK 8
#define PATCH_ROWS 8
// The ball's table reaches so far beyond it that no pixel of a block that it touches lies outside.
#define MARGIN 24

// The greatest size that two neighbours in a row both reach, so that a hot pixel does not count.
//
// @pass peak find_peak
// @when !brightest
// @arg src = input(packed)
// @arg size = output(1)
// @global height * depth
// @local up to 32
kernel void find_peak(global const T *src, global float *size, int width, int height, int depth) {
  if (get_global_id(0) >= height * depth) return;
  global const T *row = src + get_global_id(0) * width * CHANNELS;
  const int step = width > 1 ? CHANNELS : 0;
  float found = 0;
  for (int i = step; i < width * CHANNELS; i++) {
    const float own = fabs((float)row[i]), other = fabs((float)row[i - step]), both = own < other ? own : other;
    found = i % CHANNELS < COLOURS && own > found && other > found && both < INFINITY ? both : found;
  }
  // Floats from 0 up sort as their bits do.
  atomic_max((global int *)size, as_int(found));
}

// How far the ball's surface lies below its top, for each dx, and for dy and dz from 0 up. Beside it that is infinite.
// For integers it is rounded down, as the background then is.
//
// @pass ball shape_ball
// @arg drops = output((2 * (radius_x + ${MARGIN}) + 1) * (radius_y + ${MARGIN}) * (min(radius_z, depth - 1) + 1), fill=INFINITY)
// @arg ball_height = max(max(radius_x, radius_y), radius_z) * (is_float ? min(1, ${BRIGHTEST} / 255.0) : 1) [0.0..200]
// @require ball_height >= 0 && ball_height <= FLT_MAX "ball_height must be a number from 0 up"
// @global 2 * (radius_x + ${MARGIN}) + 1, radius_y + ${MARGIN}, min(radius_z, depth - 1) + 1
// @halo 0
kernel void shape_ball(global float *drops, int3 reach, Real ball_height) {
  const int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
  const int pitch = 2 * (reach.x + MARGIN) + 1, dx = abs(at.x - pitch / 2);
  if (dx > reach.x || at.y > reach.y) return;
  const int3 axes = max(reach, (int3)1);
  const Real x = (Real)dx / axes.x, y = (Real)at.y / axes.y, z = (Real)at.z / axes.z;
  const Real rounding = sizeof(Real) > 4 ? 1e-13f : 1e-6f, left = 1 - x * x - y * y - z * z;
  const Real drop = ball_height * (1 - (left > rounding ? sqrt(left) : 0));
  if (left < -rounding) return;
  drops[(at.z * (reach.y + MARGIN) + at.y) * pitch + at.x] = FLOATING ? drop : floor(drop + ball_height * rounding);
}

INLINE int blocks_in(int side) {
  return (side + BLOCK - 1) / BLOCK;
}

#define VALUE(x, y, z) (facing * src[((size_t)((z) * height + (y)) * width + (x)) * CHANNELS + channel])
#define LEAST(x, y, z) least[((channel * depth + (z)) * blocks_in(height) + (y)) * blocks_in(width) + (x)]

// @pass blocks find_least
// @arg src = input(packed)
// @arg least = output((width + 7) / 8 * ((height + 7) / 8) * depth * channels)
// @arg facing = light ? -1 : 1
// @global (width + 7) / 8, (height + 7) / 8, depth * channels
// @halo 0
kernel void find_least(global const T *restrict src, global float *restrict least, int width, int height, int depth,
                       float facing) {
  const int left = get_global_id(0) * BLOCK, top = get_global_id(1) * BLOCK;
  const int z = get_global_id(2) / CHANNELS, channel = get_global_id(2) % CHANNELS;
  if (left >= width || top >= height) return;
  float found = INFINITY;
  for (int y = top; y < min(top + BLOCK, height); y++)
    for (int x = left; x < min(left + BLOCK, width); x++) found = VALUE(x, y, z) < found ? VALUE(x, y, z) : found;
  LEAST(left / BLOCK, top / BLOCK, z) = found;
}

// The least and the greatest distance between `count` places from `first` on, and those from `low` to `high`.
#define NEAREST(first, count, low, high) max(0, max((first) - (high), (low) - (first) - (count) + 1))
#define FARTHEST(first, count, low, high) max((high) - (first), (first) + (count) - 1 - (low))

INLINE float greatest_of(const CELL(float) *cells) {
  CELL(float) greatest = cells[0];
  UNROLL for (int i = 1; i < PATCH_ROWS; i++) greatest = GREATER(greatest, cells[i]);
  float lanes[LANES];
  TO_ARRAY(greatest, lanes);
  UNROLL for (int step = LANES / 2; step > 0; step /= 2)
    UNROLL for (int i = 0; i < step; i++) lanes[i] = GREATER(lanes[i], lanes[i + step]);
  return lanes[0];
}

// The background is the least of value + drop under the ball. A block or a pixel is passed over where even its nearest
// drop would lower no result of the patch. That leaves few pixels, whatever the radius, and changes nothing.
//
// @pass subtract roll_ball
// @arg src = input(packed)
// @arg drops = ball.drops
// @arg least = blocks.least
// @arg dst = output
// @arg background = output(stored)
// @arg facing = light ? -1 : 1
// @arg full_scale = ${BRIGHTEST}
// @global GPU ? width : (width + 15) / 16, (height + 7) / 8, depth * channels
// @local up to GPU ? 32 : 1, GPU ? 4 : 1
// @halo radius_x, radius_y, radius_z
kernel void roll_ball(global const T *restrict src, global const float *restrict drops,
                      global const float *restrict least, global T *restrict dst, global T *restrict background,
                      int width, int height, int depth, int3 reach, float facing, float full_scale) {
  const int left = get_global_id(0) * LANES, top = get_global_id(1) * PATCH_ROWS;
  const int z = get_global_id(2) / CHANNELS, channel = get_global_id(2) % CHANNELS;
  if (left >= width || top >= height) return;
  const int right = min(left + LANES, width) - 1, bottom = min(top + PATCH_ROWS, height) - 1;
  const int pitch = 2 * (reach.x + MARGIN) + 1;
#define DROP(dx, dy) drops[((int)abs(slice - z) * (reach.y + MARGIN) + (int)(dy)) * pitch + pitch / 2 + (dx)]
#define FOR_EACH_BLOCK \
  for (int slice = max(z - reach.z, 0); slice <= min(z + reach.z, depth - 1); slice++) \
    for (int by = max(top - reach.y, 0) / BLOCK; by <= min(bottom + reach.y, height - 1) / BLOCK; by++) \
      for (int bx = max(left - reach.x, 0) / BLOCK; bx <= min(right + reach.x, width - 1) / BLOCK; bx++)
#define AT_BEST(DISTANCE) \
  (LEAST(bx, by, slice) + DROP(DISTANCE(bx * BLOCK, BLOCK, left, right), DISTANCE(by * BLOCK, BLOCK, top, bottom)))

  float bound = INFINITY;
  FOR_EACH_BLOCK bound = AT_BEST(FARTHEST) < bound ? AT_BEST(FARTHEST) : bound;
  // What needs no result is as low as can be, so that it keeps no search going.
  float lanes[PATCH_ROWS][LANES];
  for (int i = 0; i < PATCH_ROWS; i++) {
    for (int k = 0; k < LANES; k++) {
      const float own = left + k <= right && top + i <= bottom ? VALUE(left + k, top + i, z) : NAN;
      lanes[i][k] = own < bound ? own : own >= bound ? bound : -INFINITY;
    }
  }
  CELL(float) found[PATCH_ROWS];
  UNROLL for (int i = 0; i < PATCH_ROWS; i++) found[i] = FROM_ARRAY(lanes[i]);
  bound = greatest_of(found);

  FOR_EACH_BLOCK {
    if (!(AT_BEST(NEAREST) < bound)) continue;
    for (int y = by * BLOCK; y < min((by + 1) * BLOCK, height); y++) {
      for (int x = bx * BLOCK; x < min((bx + 1) * BLOCK, width); x++) {
        const float value = VALUE(x, y, slice);
        if (!(value + DROP(NEAREST(x, 1, left, right), NEAREST(y, 1, top, bottom)) < bound)) continue;
        UNROLL for (int i = 0; i < PATCH_ROWS; i++) {
          const CELL(float) under = value + load_real(&DROP(left - x, abs(top + i - y)), LANES);
          found[i] = LESSER(under, found[i]);
        }
      }
    }
    bound = greatest_of(found);
  }

  UNROLL for (int i = 0; i < PATCH_ROWS; i++) TO_ARRAY(found[i], lanes[i]);
  for (int y = top; y <= bottom; y++) {
    for (int x = left; x <= right; x++) {
      const size_t at = ((size_t)(z * height + y) * width + x) * CHANNELS + channel;
      const float own = src[at], below = facing * lanes[y - top][x - left];
      const bool stays = channel >= COLOURS || IS_NAN_SAMPLE(own);
      const float rest = own - below + (facing < 0 ? full_scale : 0);
      background[at] = stays ? src[at] : to_sample(below);
      dst[at] = stays ? src[at] : to_sample(rest);
    }
  }
}
