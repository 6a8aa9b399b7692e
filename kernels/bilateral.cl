// @title Bilateral filter
// @group Filters
// @about Smooths and keeps edges: a neighbour counts the less, the farther and the more different it is.
//
// The neighbours lie in a disc, or a ball. Two colours differ by the sum of their channels' differences.
//
// @let radius = 4 [1..15]
// @arg sigma_space = 3 [0.5..15]
// @arg sigma_value = white * 40.0 / 255 [0..white]
// @require sigma_space > 0 && sigma_value >= 0 "sigma_space must be above 0, and sigma_value at least 0"
#define MOST_RADIUS 64
#include "library/radius.h"
// @arg reach = [radius_x, radius_y, depth > 1 ? radius_z : 0]
// @arg pitch = [physical ? pixel_width : 1, physical ? pixel_height : 1, physical ? pixel_depth : 1]
// @arg depth = depth
// @halo radius_x, radius_y, depth > 1 ? radius_z : 0
//
// A GPU unrolls a small disc, and looks up the weights of bytes. Every other build takes the radius as it comes, and has a RADIUS past any.
//
// @param RADIUS = GPU && CHANNELS == 1 && depth == 1 && radius_x == radius_y && radius_x <= 5 ? radius_x : 65
// @meanwhile RADIUS = 65
// @param RUN = GPU ? 4 : 16 [4, 8, 16]
// @param TABLED = RADIUS <= 5 && sample_bytes == 1 && !physical && local_memory >= 32768
// @param ROWS = TABLED ? 16 : 1
// @param ALIGNED = GPU && width % RUN == 0
// @arg src = input(packed)
// @arg dst = output(stored)
// @global (width + RUN - 1) / RUN, (height + ROWS - 1) / ROWS, depth
// @local up to 32, 4
// @round local
#include "library/strip.h"

// The weight needs all channels of a pixel in one lane, so here a strip counts pixels, and channels are taken apart.
INLINE Floats load_channel(global const T *src, Strip strip, int dx, int dy, int c) {
#if CHANNELS == 1 && GPU
  return load_floats(src, strip, dx, dy);
#elif CHANNELS == 1
  return to_floats(load_by_sample(row_of(src, strip, dy), strip.x + dx, strip.length));
#else
  LANE lanes[RUN];
  UNROLL for (int i = 0; i < RUN; i++)
    lanes[i] = src[nearest_pixel(strip.x + i + dx, strip.y + dy, strip.length, strip.height) * CHANNELS + c];
  return to_floats(FROM_LANES(lanes));
#endif
}

INLINE void store_channel(global T *dst, Strip strip, int dy, int c, Result values) {
#if CHANNELS == 1
  store(dst, strip, dy, values);
#else
  OUT_LANE lanes[RUN];
  TO_LANES(values, lanes);
  UNROLL for (int i = 0; i < RUN; i++) {
    const int x = strip.x + i, y = strip.y + dy;
    if (x < strip.length && y < strip.height) dst[(y * strip.length + x) * CHANNELS + c] = lanes[i];
  }
#endif
}

// 2^x for x <= 0. A GPU has an instruction for it. On a CPU the whole part goes straight into the float's exponent.
INLINE Floats power_of_two(Floats x) {
#if GPU
  return native_exp2(x);
#else
  x = max(x, -64.0f);
  const Floats shifted = x + ROUNDER, f = (x - CONVERT(float)(VECTOR(as_int)(shifted) - as_int(ROUNDER))) * M_LN2_F;
  const Floats series = 1 + f * (1 + f * (1 / 2.0f + f * (1 / 6.0f + f * (1 / 24.0f + f * (1 / 120.0f)))));
  return VECTOR(as_float)(VECTOR(as_int)(series) + (VECTOR(as_int)(shifted) << 23));
#endif
}

INLINE Floats weight_of(Floats difference, float by_difference, float by_place) {
  return power_of_two(MULTIPLY_ADD(difference * difference, (Floats)by_difference, (Floats)by_place));
}

#if TABLED
// A ring holds the neighbours at one distance, and has a weight for each difference from -255 on. A bit is set for each
// squared distance that occurs.
#define RINGS 0x2172736
#define RING_AT(squared) popcount(RINGS & ((1 << (squared)) - 1))
#define RING_LENGTH 512
#define TABLE_LENGTH (RADIUS <= 4 ? 9 : 13) * RING_LENGTH

INLINE void fill_table(local float *table, float by_difference, float by_distance) {
  const int items = get_local_size(0) * get_local_size(1), item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  for (int i = item; i < RING_LENGTH; i += items)
    UNROLL for (int squared = 1; squared <= RADIUS * RADIUS; squared++)
      if (RINGS >> squared & 1)
        table[RING_AT(squared) * RING_LENGTH + i] = weight_of(i - 255, by_difference, squared * by_distance).s0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE Floats look_up(local const float *table, int squared, Run values, Run centre) {
  int at[RUN];
  float lanes[RUN];
  // In bytes, since then each address takes one addition.
  TO_LANES(4 * values + (4 * 255 - 4 * centre), at);
  UNROLL for (int i = 0; i < RUN; i++)
    lanes[i] = ((local const float *)((local const char *)table + at[i]))[RING_AT(squared) * RING_LENGTH];
  return FROM_LANES(lanes);
}
#endif

#if RADIUS <= 5
#define UNROLL_DISC UNROLL
#else
#define UNROLL_DISC _Pragma("unroll 1")
#endif

kernel void bilateral(global const T *restrict src, global T *restrict dst, int width, int height, int depth, int3 reach,
                      float3 pitch, float sigma_space, float sigma_value) {
#if TABLED
  local float table[TABLE_LENGTH];
#endif
  const Strip strip = this_strip(width, height);
  if (RADIUS <= 5) reach = (int3)(RADIUS, RADIUS, 0);
  const long3 axes = convert_long3(max(reach * reach, (int3)1));
  const float3 pitch_squared = pitch * pitch;
  const size_t own = slice_start(strip, 0, depth) * CHANNELS;
  const float by_distance = -0.5f * M_LOG2E_F / (sigma_space * sigma_space);
  const float by = RESCALING(sigma_value, float), spread = by * sigma_value;
  const float by_difference = max(-0.5f * M_LOG2E_F / (spread * spread), -FLT_MAX);
#if TABLED
  fill_table(table, by_difference, by_distance);
#endif
  if (is_outside(strip)) return;
  ROLLED for (int row = 0; row < ROWS; row++) {
    Floats centre[CHANNELS], sums[CHANNELS], total = 1;
    UNROLL for (int c = 0; c < CHANNELS; c++) sums[c] = centre[c] = load_channel(src + own, strip, 0, row, c);
    UNROLL_DISC for (int line = 0; line < (2 * reach.y + 1) * (2 * reach.z + 1); line++) {
      const int dy = line % (2 * reach.y + 1) - reach.y, dz = line / (2 * reach.y + 1) - reach.z;
      global const T *slice = src + slice_start(strip, dz, depth) * CHANNELS;
      const long room = (axes.y * axes.z - dy * dy * axes.z - dz * dz * axes.y) * axes.x;
      const float off_line = MULTIPLY_ADD((float)(dy * dy), pitch_squared.y, dz * dz * pitch_squared.z);
      UNROLL_DISC for (int dx = -reach.x; dx <= reach.x; dx++) {
        if (!(dx | dy | dz) || dx * dx * axes.y * axes.z > room) continue;
        Floats values[CHANNELS];
        UNROLL for (int c = 0; c < CHANNELS; c++) values[c] = load_channel(slice, strip, dx, row + dy, c);
#if TABLED
        const Floats weight = look_up(table, dx * dx + dy * dy, load(slice, strip, dx, row + dy), load(slice, strip, 0, row));
#else
        const float by_place = MULTIPLY_ADD((float)(dx * dx), pitch_squared.x, off_line) * by_distance;
        Floats difference = fabs(values[0] - centre[0]);
        UNROLL for (int c = 1; c < COLOURS; c++) difference += fabs(values[c] - centre[c]);
        Floats weight = weight_of(by * difference, by_difference, by_place);
#endif
#if FLOATING
        // A pixel with NaN has no weight. Nor may a CPU's least weight let a huge value in, such as a file's fill value.
        Ints is_out = !(weight > 0x1p-64f) | !isfinite(difference);
        if (COLOURS < CHANNELS) is_out |= isnan(values[CHANNELS - 1]);
        weight = select(weight, (Floats)0, is_out);
        UNROLL for (int c = 0; c < CHANNELS; c++) values[c] = select(values[c], (Floats)0, is_out);
#endif
        UNROLL for (int c = 0; c < CHANNELS; c++) sums[c] = MULTIPLY_ADD(weight, values[c], sums[c]);
        total += weight;
      }
    }
    // In some builds a GPU would fuse the division with the addition that `rounded` makes.
    UNROLL for (int c = 0; c < CHANNELS; c++) store_channel(dst + own, strip, row, c, saturated(sums[c] / total));
  }
}
