// @title Median
// @group Filters
// @about Removes specks and keeps edges: each pixel becomes the middle value of the square or disc around it.
//
// Few samples are sorted by a network of comparisons, which is built for their shape. Otherwise 8 bits are counted in
// histograms, as are 16 where local memory has room for that. A CPU ranks floats. The rest are searched bit by bit.
//
// @let radius = 1 [1..30]
#define MOST_RADIUS 64
#include "library/radius.h"
#include "library/footprint.h"
#define FROM input
#define SAMPLES (2 * radius_x + 1) * (2 * radius_y + 1) * (depth > 1 ? 2 * radius_z + 1 : 1)
#define IS_SMALL shape == SQUARE && radius_x == radius_y && (depth == 1 || !radius_z) && radius_x >= 1 && radius_x <= 2
#define IS_COUNTED sample_bytes <= (GPU ? 1 : 2) && local_memory >= (GPU ? 32768 : sample_bytes == 1 ? 1024 : 266240)
#define COUNTERS (GPU ? min(local_width * local_height, 64) : 1)
#define IS_BY_COLUMNS (!GPU && sample_bytes == 1 && shape == SQUARE && local_memory >= 262144 && (depth == 1 || !radius_z || radius_x <= 15 && radius_y <= 15 && radius_z <= 15))
#include "library/median-small.h"
#include "library/ranks.h"

// @pass small median_small
#include "library/footprint-pass.h"
#include "library/small-pass.h"
// @arg size = [width * channels, height, 1]
// @param RUN = !GPU ? 16 : RADIUS > 1 || width * CHANNELS % 8 ? 4 : 8 [4, 8, 16]
// @param ROWS = RADIUS == 2 ? 32 : 8 [2, 4, 8, 16, 32]
kernel void median_small(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                         global const int *restrict chords) {
#if SMALL
  const Strip strip = this_strip(size.x, size.y);
  if (is_outside(strip)) return;
  filter_by_network(src, dst, strip);
#if FLOATING
  Run sum = 0;
  for (int dy = -RADIUS; dy < ROWS + RADIUS; dy++) FOR_EACH_TAP(src, strip, dy, sum += fabs(run))
  if (!any(isnan(sum))) return;
  const int end = min(strip.x + RUN, size.x);
  for (Around at = {src, chords, size, reach, 0, strip.y, 0}; at.y < min(strip.y + ROWS, size.y); at.y++)
    for (at.x = strip.x; at.x < end; at.x += LANES) store_median(dst, at, end - at.x);
#endif
#endif
}

// Of more than half of the samples, neither the least nor the greatest is the median. Both are dropped, the next sample
// takes their place, and so on until one is left.
//
// @pass few median_of_few
#include "library/footprint-pass.h"
// @param FEW = !(${IS_SMALL}) && ${SAMPLES} > 1 && ${SAMPLES} <= 49
// @param FEW_X = radius_x
// @param FEW_Y = radius_y
// @param FEW_Z = ${REACH_Z}
// @param IS_ROUND = shape == DISC
// @meanwhile FEW = 0
// @when FEW
// @global GPU ? width * channels : (width * channels + 15) / 16, height, depth
kernel void median_of_few(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                          global const int *restrict chords) {
#if FEW
#define ALL ((2 * FEW_X + 1) * (2 * FEW_Y + 1) * (2 * FEW_Z + 1))
#define KEPT (ALL / 2 + 2)
#define ORDER(low, high) { \
    const CELL(T) lesser = LESSER(kept[low], kept[high]); \
    kept[high] = GREATER(kept[high], kept[low]), kept[low] = lesser; \
  }
  const Around at = {src, chords, size, reach, get_global_id(0) * LANES, get_global_id(1), get_global_id(2)};
  if (at.x >= size.x || at.y >= size.y) return;
  CELL(T) samples[ALL], kept[KEPT], sum = 0;
  UNROLL for (int i = 0; i < ALL; i++) {
    const int dx = i % (2 * FEW_X + 1) - FEW_X, line = i / (2 * FEW_X + 1);
    const int dy = line % (2 * FEW_Y + 1) - FEW_Y, dz = line / (2 * FEW_Y + 1) - FEW_Z;
    samples[i] = load_replicated(nearest_row(src, size, at.y + dy, at.z + dz), at.x + dx * CHANNELS, size.x);
    if (FLOATING) sum += samples[i] * samples[i];
    // What lies outside a disc becomes as many of the lowest value as of the highest.
    if (IS_ROUND && (int)abs(dx) > CHORD_AT(reach, dy, dz)) samples[i] = i < ALL / 2 ? LEAST_SAMPLE : GREATEST_SAMPLE;
  }
  UNROLL for (int i = 0; i < KEPT; i++) kept[i] = samples[i];
  UNROLL for (int first = 0; first < KEPT - 2; first++) {
    const int count = KEPT - first;
    UNROLL for (int i = 0; i < KEPT; i++) if (i < count / 2) ORDER(first + i, KEPT - 1 - i)
    UNROLL for (int i = 1; i < KEPT; i++) if (i < (count + 1) / 2) ORDER(first, first + i)
    UNROLL for (int i = 1; i < KEPT; i++) if (i < (count + 1) / 2) ORDER(KEPT - 1 - i, KEPT - 1)
    if (KEPT + first < ALL) kept[KEPT - 1] = samples[KEPT + first];
  }
  if (ANY(IS_NAN_CELL(sum))) store_median(dst, at, size.x - at.x);
  else store_input(dst + (size_t)(at.z * size.y + at.y) * size.x + at.x, size.x - at.x, kept[KEPT - 2]);
#endif
}

// The builds for few samples are quicker without these.
#if !SMALL && !FEW
#include "library/median-columns.h"
#include "library/median-counted.h"
#include "library/median-ranked.h"

// @pass columns median_by_columns
#include "library/median-pass.h"
// @when !SMALL && !FEW && ${IS_BY_COLUMNS}
// @arg columns = local(256 + 2 * radius_x)
// @global (width + 255) / 256 * channels * local_width, (height + 255) / 256 * local_height, depth
// @local 1

// @pass counted median_counted
#include "library/median-pass.h"
// @when !SMALL && !FEW && !${IS_BY_COLUMNS} && ${IS_COUNTED} && (!GPU || ${SAMPLES} < 65536)
// @arg counts = local((sample_bytes == 1 ? 256 : 66560) * ${COUNTERS})
// @global ((width * channels - 1) / (GPU ? ${COUNTERS} : 16) + 1) * local_width, ((height - 1) / (GPU ? 64 : 256) + 1) * local_height, depth
// @local up to GPU ? 64 : 1, 1

// A tile's side is what fits into local memory beside the shape, at 9 bytes a sample and 65,536 samples at most.
#define TILE_SIDE min(24 + 2 * (int)max(radius_x, radius_y), (int)sqrt(min(65536, local_memory / 9 - 128) / (depth > 1 ? 2 * radius_z + 1 : 1)) - 2 * (int)max(radius_x, radius_y))
#define TILE_SAMPLES (side + 2 * (int)radius_x) * (side + 2 * (int)radius_y) * (depth > 1 ? 2 * (int)radius_z + 1 : 1)
// @pass ranked median_ranked
#include "library/median-pass.h"
// @when !SMALL && !FEW && !GPU && is_float && sample_bytes == 4 && ${TILE_SIDE} >= 8
// @arg side = ${TILE_SIDE}
// @arg keys = local(${TILE_SAMPLES})
// @arg order = local(${TILE_SAMPLES})
// @arg ranks = local(${TILE_SAMPLES})
// @arg present = local(${TILE_SAMPLES} / 64 + 1)
// @arg ends = local((2 * radius_y + 1) * (2 * ${REACH_Z} + 1))
// @global ((width - 1) / side + 1) * channels * local_width, ((height - 1) / side + 1) * local_height, depth
// @local 1, 1

// @pass median median
#include "library/median-pass.h"
// @when !SMALL && !FEW && !(!GPU && is_float && sample_bytes == 4 && ${TILE_SIDE} >= 8) && !${IS_BY_COLUMNS} && !(${IS_COUNTED} && (!GPU || ${SAMPLES} < 65536))
// @global GPU ? width * channels : (width * channels + 15) / 16, height, depth
kernel void median(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                   global const int *restrict chords) {
  const Around at = {src, chords, size, reach, get_global_id(0) * LANES, get_global_id(1), get_global_id(2)};
  if (at.x < size.x && at.y < size.y) store_median(dst, at, size.x - at.x);
}
#endif
