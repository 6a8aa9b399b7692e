// A filter that runs along one axis after another, for any radius without a new build: filter_rows along x,
// filter_slices along z, and filter_columns along y. line-passes.h has their passes.
//
// Means of floats carry a second picture, of the share of each sum's weight that lies on samples with a value.
#pragma once
#include "line.h"
#if FILTER == LINE_WEIGHTED
#include "line-weighted.h"
#else
#include "line-window.h"
#endif

#define HAS_SHARES (FLOATING && !IS_EXTREME)
#if HAS_SHARES
#define WITH_SHARES(parameter) parameter,
#else
#define WITH_SHARES(parameter)
#endif

// LANES cells of one row each become cells of one column each, and the other way round.
#if GPU
#define TRANSPOSE(type, cells)
#else
#define TRANSPOSE(type, cells) \
  UNROLL for (int round = 0; round < 4; round++) { \
    CELL(type) mixed[16] = {0}; \
    UNROLL for (int k = 0; k < 8; k++) { \
      mixed[2 * k].even = cells[k].lo, mixed[2 * k].odd = cells[k + 8].lo; \
      mixed[2 * k + 1].even = cells[k].hi, mixed[2 * k + 1].odd = cells[k + 8].hi; \
    } \
    UNROLL for (int k = 0; k < 16; k++) cells[k] = mixed[k]; \
  }
#endif

#if GPU || FILTER == LINE_WEIGHTED
#define FOR_EACH_RESULT(i, wanted) UNROLL for (int i = 0; i < BLOCK; i++) if (i < wanted)
#else
#define FOR_EACH_RESULT(i, wanted) for (int i = 0; i < wanted; i++)
#endif

// The group copies `count` cells of a line along the input. It tells whether this work-item has met a NaN.
INLINE bool fill_tile(local Cell *tile, int count, Line line) {
  const int item = item_in_group(), items = items_in_group();
  const int start = min(max(-line.first, 0), count);
  const int inner = GPU ? 0 : (min(count, line.length - line.first) - start) & -LANES;
  CELL(T) gaps = 0;
  for (int i = start + item * LANES; !GPU && i < start + inner; i += items * LANES) {
    CELL(T) cells[LANES];
    UNROLL for (int k = 0; k < LANES; k++)
      cells[k] = load_input(line.row + (size_t)min(k, line.last) * line.length + line.first + i, LANES);
    TRANSPOSE(T, cells)
    UNROLL for (int k = 0; k < LANES; k++) tile[i + k] = entering(cells[k], line.is_shares);
    UNROLL for (int k = 0; k < LANES; k++) gaps = IS_NAN_CELL(cells[k]) ? (CELL(T))1 : gaps;
  }
  for (int first = item; first < count - inner; first += AT_ONCE * items) {
    CELL(T) cells[AT_ONCE];
    const int place = first < start ? first : first + inner;
    UNROLL for (int k = 0; k < AT_ONCE; k++)
      cells[k] = gather_rows(line.row, line.first + place + k * items, line.length, line.last);
    UNROLL for (int k = 0; k < AT_ONCE; k++) {
      if (place + k * items < count) tile[place + k * items] = entering(cells[k], line.is_shares);
      gaps = IS_NAN_CELL(cells[k]) ? (CELL(T))1 : gaps;
    }
  }
  return HAS_SHARES && ANY(gaps != (T)0);
}

INLINE void scatter_rows(global MID *first, int length, int last, Cell cell) {
  MID samples[LANES];
  TO_ARRAY(cell, samples);
  for (int i = 0; i <= min(last, LANES - 1); i++) first[(size_t)i * length] = samples[i];
}

// The group stores `count` cells along rows of `length`, or ones in their place.
INLINE void empty_tile(global MID *first, int length, int last, local const Cell *tile, int count, bool is_ones) {
  const int item = item_in_group(), items = items_in_group(), inner = count & -LANES;
  for (int i = item * LANES; i < inner; i += items * LANES) {
    Cell cells[LANES];
    UNROLL for (int k = 0; k < LANES; k++) cells[k] = is_ones ? (Cell)1 : tile[i + k];
    TRANSPOSE(MID, cells)
    UNROLL for (int k = 0; k < LANES; k++) if (k <= last) store_mid(first + (size_t)k * length + i, LANES, cells[k]);
  }
  for (int i = inner + item; i < count; i += items) scatter_rows(first + i, length, last, is_ones ? (Cell)1 : tile[i]);
}

// A group takes `blocks` blocks of pixels in each of `stack` rows of cells, whose lanes are the picture's rows. They go
// through local memory, where it has room for them, so that global memory is read and written in order.
kernel void filter_rows(global const T *restrict src, global MID *restrict dst,
                        WITH_SHARES(global MID *restrict dst_shares) local Cell *tile, local Cell *done, int width,
                        int rows, int reach, int blocks, int stack, constant float *WEIGHTS) {
  local int has_gaps;
  const int left = get_group_id(0) * blocks * BLOCK, top = get_group_id(1) * stack * LANES, length = width * CHANNELS;
  const int pixels = clamp(width - left, 0, blocks * BLOCK), own_blocks = (pixels + BLOCK - 1) / BLOCK;
  const int own_stack = pixels ? clamp((rows - top + LANES - 1) / LANES, 0, stack) : 0, taps = 2 * reach + 1;
  const int done_step = blocks * BLOCK * CHANNELS, tile_step = done_step + 2 * reach * CHANNELS;
  if (item_in_group() == 0) has_gaps = !TILED;

  for (int is_shares = 0; is_shares <= HAS_SHARES; is_shares++) {
    if (HAS_SHARES) barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_ones = is_shares && !has_gaps;
    global MID *to = dst;
#if HAS_SHARES
    if (is_shares) to = dst_shares;
#endif
    to += (size_t)top * length + left * CHANNELS;
#define ROW_LINE(place, level, x) \
  {place, tile + level * tile_step + x, 0, src + (size_t)(top + level * LANES) * length, \
   (left - reach) * CHANNELS + x, length, rows - 1 - top - level * LANES, LANES, is_shares}

    for (int level = 0; TILED && !is_ones && level < own_stack; level++) {
      const Line line = ROW_LINE(ALONG_INPUT, level, 0);
      if (fill_tile(tile + level * tile_step, (own_blocks * BLOCK + 2 * reach) * CHANNELS, line) && !is_shares)
        atomic_or(&has_gaps, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int task = item_in_group(); !is_ones && task < own_stack * own_blocks * CHANNELS; task += items_in_group()) {
      // Either order keeps neighbouring work-items in different banks of local memory.
      const int level = task / (own_blocks * CHANNELS), place = task % (own_blocks * CHANNELS);
      const int block = CHANNELS % 2 ? place % own_blocks : place / CHANNELS;
      const int x = block * BLOCK * CHANNELS + (CHANNELS % 2 ? place / own_blocks : place % CHANNELS);
      const int wanted = min(BLOCK, pixels - block * BLOCK);
      const Line line = ROW_LINE(TILED ? IN_TILE : ALONG_INPUT, level, x);
      Cells results[BLOCK];
      filter_block(results, wanted, line, taps, WEIGHTS);
#if HAS_SHARES
      if (is_shares) {
        const MID total = total_weight(taps, WEIGHTS);
        FOR_EACH_RESULT(i, wanted) results[i][0] = SHARE_OF(results[i][0], total);
      }
#endif
      FOR_EACH_RESULT(i, (TILED && GPU ? BLOCK : wanted)) {
        if (TILED) done[level * done_step + x + i * CHANNELS] = results[i][0];
        else scatter_rows(to + (size_t)level * LANES * length + x + i * CHANNELS, length, line.last, results[i][0]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int level = 0; TILED && level < own_stack; level++) {
      empty_tile(to + (size_t)level * LANES * length, length, rows - 1 - top - level * LANES, done + level * done_step,
                 pixels * CHANNELS, is_ones);
    }
  }
}

// A block of results down the rows of a picture, which is layers of `count` rows of `length`.
typedef struct {
  size_t start, layer_start;
  int wanted; // none where the work-item lies outside
  Line line;
} Column;

#define FOR_EACH_IN_COLUMN FOR_EACH_RESULT(i, column.wanted) FOR_EACH_ABREAST(k, column.line)
#define RESULT_AT(picture) picture + column.start + (uint)(i * length) + k * LANES, column.line.lanes - k * LANES

INLINE Column this_column(int length, int count, int reach) {
  const int x = get_global_id(0) * ABREAST * LANES, top = get_global_id(1) * BLOCK;
  const size_t layer_start = get_global_id(2) * length * count + x;
  const Column column = {layer_start + (size_t)top * length, layer_start, x < length ? min(BLOCK, count - top) : 0,
                         {DOWN_ROWS, 0, 0, 0, top - reach, length, count - 1, length - x, false}};
  return column;
}

INLINE void filter_column(Cells *results, global const MID *src, Column column, int reach, constant float *weights) {
  column.line.column = src + column.layer_start;
  filter_block(results, column.wanted, column.line, 2 * reach + 1, weights);
}

#if HAS_SHARES
// Most pictures have no NaN, and then their shares are only looked at.
INLINE bool reaches_gaps(global const MID *shares, Column column, int reach) {
  column.line.column = shares + column.layer_start;
  Cell least = 1;
  for (int first = 0; first < column.wanted + 2 * reach; first += AT_ONCE) {
    UNROLL for (int i = 0; i < AT_ONCE; i++) FOR_EACH_ABREAST(k, column.line) {
      const Cell share = cell_of(column.line, first + i, k);
      least = LESSER(least, share);
    }
  }
  return ANY(least != (MID)1);
}

RARE void filter_shares(Cells *results, global const MID *shares, Column column, int reach, constant float *weights) {
  filter_column(results, shares, column, reach, weights);
  const MID total = total_weight(2 * reach + 1, weights);
  FOR_EACH_IN_COLUMN results[i][k] = SHARE_OF(results[i][k], total);
}
#endif

kernel void filter_slices(global const MID *restrict sums, WITH_SHARES(global const MID *restrict sum_shares)
                          global MID *restrict dst, WITH_SHARES(global MID *restrict dst_shares) int length, int count,
                          int reach, constant float *WEIGHTS) {
  const Column column = this_column(length, count, reach);
  if (column.wanted <= 0) return;
  Cells results[BLOCK];
  filter_column(results, sums, column, reach, WEIGHTS);
  FOR_EACH_IN_COLUMN store_mid(RESULT_AT(dst), results[i][k]);
#if HAS_SHARES
  Cells own[BLOCK];
  const bool has_gaps = reaches_gaps(sum_shares, column, reach);
  if (has_gaps) filter_shares(own, sum_shares, column, reach, WEIGHTS);
  FOR_EACH_IN_COLUMN store_mid(RESULT_AT(dst_shares), has_gaps ? own[i][k] : (Cell)1);
#endif
}

INLINE CELL(OUT) finished(Cell value, Real per_sample) {
#if IS_EXTREME
  return TO_CELL(OUT)(value);
#elif FILTER == LINE_MEAN
  return MEAN_OF(value, per_sample, CELL, OUT);
#else
  return rounded_cell(value);
#endif
}

// `per_sample` makes a mean of a sum.
kernel void filter_columns(global const MID *restrict sums, WITH_SHARES(global const MID *restrict sum_shares)
#if FLOATING
                           global const T *restrict src,
#endif
                           global OUT *restrict dst, int length, int count, int reach, constant float *WEIGHTS,
                           Real per_sample) {
  const Column column = this_column(length, count, reach);
  if (column.wanted <= 0) return;
  Cells results[BLOCK];
  filter_column(results, sums, column, reach, WEIGHTS);
  // A NaN of the input leaves a gap in the shares.
  bool may_be_gap = FLOATING;
#if HAS_SHARES
  if ((may_be_gap = reaches_gaps(sum_shares, column, reach))) {
    Cells own[BLOCK];
    filter_shares(own, sum_shares, column, reach, WEIGHTS);
    FOR_EACH_IN_COLUMN results[i][k] = MADE_UP(results[i][k], own[i][k]);
  }
#endif
  FOR_EACH_IN_COLUMN {
#if FLOATING
    const Cell own = may_be_gap ? TO_CELL(MID)(load_input(RESULT_AT(src))) : (Cell)0;
    results[i][k] = isnan(own) ? own : results[i][k];
#endif
    store_output(RESULT_AT(dst), finished(results[i][k], per_sample));
  }
}
