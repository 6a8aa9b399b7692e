// What lines.h and its filters share: a line of cells that a filter runs along.
//
// FILTER is one of those below, and BLOCK the results that a work-item makes at once. Values between the axes are MID.
#pragma once
#include "cells.h"

#define LINE_WEIGHTED 1
#define LINE_MEAN 2
#define LINE_LEAST 3
#define LINE_GREATEST 4
#define IS_EXTREME (FILTER >= LINE_LEAST)

#define SUM_OF_uchar uint
#define SUM_OF_ushort uint
#define SUM_OF_char int
#define SUM_OF_short int

#if IS_EXTREME
#define MID T
#elif FILTER == LINE_MEAN && NARROW_SUMS
#define MID JOIN(SUM_OF_, T)
#elif FILTER == LINE_MEAN && defined(cl_khr_fp64)
#define MID double
#else
#define MID float
#endif

typedef CELL(MID) Cell;
CELL_ACCESS(mid, MID)

// Down the rows, a CPU's work-item takes ABREAST lines side by side, so that it uses all it fetches of each row.
#define FOR_EACH_ABREAST(k, line) UNROLL for (int k = 0; k < ABREAST; k++) if (k == 0 || (line).place == DOWN_ROWS)
typedef Cell Cells[ABREAST];

// Its cells lie in a tile that has its border already, down the rows of a picture, or along rows of the input.
typedef enum { IN_TILE, DOWN_ROWS, ALONG_INPUT } Place;

typedef struct {
  Place place;
  local const Cell *tile;
  global const MID *column;
  global const T *row;
  int first;  // the place of cell 0, which may lie before the picture
  int length; // of a row, in samples
  int last;   // the last row that there is
  int lanes;  // those that are left in the row
  bool is_shares; // it has 1 for each sample with a value, and 0 for NaN
} Line;

// NaN becomes what changes no result.
INLINE Cell entering(CELL(T) samples, bool is_shares) {
  const Cell values = TO_CELL(MID)(samples);
#if FLOATING
  const MID nothing = FILTER == LINE_LEAST ? INFINITY : FILTER == LINE_GREATEST ? -INFINITY : 0;
  return isnan(values) ? (Cell)nothing : is_shares ? (Cell)1 : values;
#else
  return values;
#endif
}

// Sample x of LANES rows, of which those after `last` are not there.
INLINE CELL(T) gather_rows(global const T *row, int x, int length, int last) {
  T samples[LANES];
  row += replicated(x, length);
  UNROLL for (int i = 0; i < LANES; i++) samples[i] = row[(size_t)min(i, last) * length];
  return FROM_ARRAY(samples);
}

// Cell i of the k-th line abreast. It may run on into the next row, whose samples only fill lanes that are not stored.
INLINE Cell cell_of(Line line, int i, int k) {
  if (line.place == IN_TILE) return line.tile[i * CHANNELS];
  if (line.place == ALONG_INPUT)
    return entering(gather_rows(line.row, line.first + i * CHANNELS, line.length, line.last), line.is_shares);
  const int start = clamp(line.first + i, 0, line.last) * line.length, left = line.last * line.length + line.lanes - start;
  global const MID *first = line.column + (uint)start + k * LANES;
  return left >= ABREAST * LANES ? load_mid(first, LANES) : load_mid(first, left - k * LANES);
}
