// A cell is what a work-item computes on at once where nothing is aligned: one sample on a GPU, and on a CPU a vector
// of 16 that follow each other in memory. A source that includes this defines GPU.
#pragma once
#include "sample.h"

#if GPU
#define LANES 1
#define CELL(name) name
#define FROM_ARRAY(lanes) (lanes)[0]
#define TO_ARRAY(cell, lanes) ((lanes)[0] = (cell))
#define LANE_NUMBERS 0
#define LESSER(a, b) min(a, b)
#define GREATER(a, b) max(a, b)
#define ANY(comparison) (comparison)
#else
#define LANES 16
#define CELL(name) JOIN(name, 16)
#define FROM_ARRAY(lanes) vload16(0, lanes)
#define TO_ARRAY(cell, lanes) vstore16(cell, 0, lanes)
#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
// One instruction each, where min and max would see to NaN.
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define ANY(comparison) any(comparison)
#endif
#define TO_CELL(type) CELL(JOIN(convert_, type))

// The loads that a work-item starts before it waits for the first. A CPU looks ahead by itself.
#define AT_ONCE (GPU ? 8 : 1)

#if FLOATING
#define IS_NAN_CELL(cell) isnan(cell)
#else
#define IS_NAN_CELL(cell) (((cell) & (T)0) != (T)0)
#endif

// Defines load_NAME and store_NAME, which take the `lanes` that are left in the row. Past those the last one repeats.
#define CELL_ACCESS(name, type) \
  typedef struct __attribute__((packed)) { \
    CELL(type) cell; \
  } Unaligned_##name; \
  RARE CELL(type) load_short_##name(global const type *first, int lanes) { \
    type samples[LANES]; \
    for (int i = 0; i < LANES; i++) samples[i] = first[min(i, lanes - 1)]; \
    return FROM_ARRAY(samples); \
  } \
  RARE void store_short_##name(global type *first, int lanes, CELL(type) cell) { \
    type samples[LANES]; \
    TO_ARRAY(cell, samples); \
    for (int i = 0; i < lanes; i++) first[i] = samples[i]; \
  } \
  INLINE CELL(type) load_##name(global const type *first, int lanes) { \
    if (GPU) return *first; \
    return lanes < LANES ? load_short_##name(first, lanes) : ((global const Unaligned_##name *)first)->cell; \
  } \
  INLINE void store_##name(global type *first, int lanes, CELL(type) cell) { \
    if (GPU) *(global CELL(type) *)first = cell; \
    else if (lanes >= LANES) ((global Unaligned_##name *)first)->cell = cell; \
    else if (lanes > 0) store_short_##name(first, lanes, cell); \
  }

CELL_ACCESS(input, T)
CELL_ACCESS(output, OUT)
CELL_ACCESS(real, float)

RARE CELL(T) load_past_end(global const T *row, int x, int length) {
  T samples[LANES];
  for (int i = 0; i < LANES; i++) samples[i] = row[replicated(x + i, length)];
  return FROM_ARRAY(samples);
}

// The cell from sample x of a row on, with the border replicated.
INLINE CELL(T) load_replicated(global const T *row, int x, int length) {
  if (GPU) return row[replicated(x, length)];
  return x >= 0 && x + LANES <= length ? load_input(row + x, LANES) : load_past_end(row, x, length);
}

// For values that are known to lie in the output's range, such as weighted means of the input.
INLINE CELL(OUT) rounded_cell(CELL(float) values) {
  return ROUNDED(values, CELL, OUT);
}

INLINE int item_in_group(void) {
  return get_local_id(1) * get_local_size(0) + get_local_id(0);
}

INLINE int items_in_group(void) {
  return get_local_size(0) * get_local_size(1);
}

// Row y of slice z, or the nearest that there is. `size` is the samples of a row, the height and the depth.
INLINE global const T *nearest_row(global const T *src, int3 size, int y, int z) {
  return src + (size_t)(clamp(z, 0, size.z - 1) * size.y + clamp(y, 0, size.y - 1)) * size.x;
}
