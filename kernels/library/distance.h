// The exact Euclidean distance to the nearest zero, axis by axis, in a time that hardly depends on the distances.
//
// Along x it comes from the bits of the zeros. Along each further axis, a pixel's squared distance is the least, over
// the pixels of its line, of theirs so far plus the squared way there. The pixel that gives it, its site, never moves
// back as one goes along the line. So the sites of a few marks on the line fence in those of all pixels between them.
#pragma once
#include "bits.h"
#include "cells.h"

// The pixels between two of the closest marks.
#define BAND 8

// Farther than any pixel of a row can be.
#define NOWHERE (1 << 30)

// For each word, the last zero of the row before it and the first after it.
kernel void find_outer_zeros(global const uint *restrict bits, global int *restrict before, global int *restrict after,
                             int width, int rows) {
  const int columns = words_in(width), row = get_global_id(0), start = row * columns;
  if (row >= rows) return;
  int last = -NOWHERE, next = NOWHERE;
  for (int left = 0, right = columns - 1; right >= 0; left++, right--) {
    const uint left_word = bits[start + left], right_word = bits[start + right];
    before[start + left] = last, after[start + right] = next;
    if (left_word) last = 32 * left + 31 - clz(left_word);
    if (right_word) next = 32 * right + LOWEST_BIT(right_word);
  }
}

// The place of the highest set bit of numbers from 1 to 65535, which is their exponent as floats.
INLINE CELL(int) highest_bit(CELL(int) numbers) {
  return (CELL(as_int)(TO_CELL(float)(numbers)) >> 23) - 127;
}

kernel void distance_in_row(global const uint *restrict bits, global const int *restrict before,
                            global const int *restrict after, global float *restrict dst, int width, int rows,
                            float pitch) {
  const int first = get_global_id(0) * LANES, row = get_global_id(1), at = row * words_in(width) + first / 32;
  if (first >= width || row >= rows) return;
  const int start = first & -16, low = bits[at] & 0xffff, high = bits[at] >> 16, own = first & 16 ? high : low;
  const int last = first & 16 && low ? start - 16 + 31 - clz(low) : before[at];
  const int next = !(first & 16) && high ? start + 16 + LOWEST_BIT(high) : after[at];
  const CELL(int) x = first + LANE_NUMBERS, left = own & (((CELL(int))2 << (x - start)) - 1);
  const CELL(int) right = (CELL(int))own >> (x - start);
  const CELL(int) pixels = min(left != 0 ? x - start - highest_bit(left) : x - last,
                               right != 0 ? highest_bit(right & -right) : next - x);
  const CELL(float) way = TO_CELL(float)(pixels) * pitch;
  store_real(dst + (size_t)row * width + first, width - first, pixels < width ? way * way : INFINITY);
}

INLINE int marks_on(int count, int gap) {
  return (count + gap - 1) / gap + 1;
}

// Where the sites of this cell's lines lie, for pixels between a mark and the next. A mark has its first and last site.
INLINE int2 fence_of(global const int2 *marks, int length, int count, int gap, int mark) {
  const int cells = (length + LANES - 1) / LANES;
  marks += (size_t)get_global_id(2) * marks_on(count, gap) * cells + get_global_id(0);
  const int2 a = marks[(size_t)mark * cells], b = marks[(size_t)min(mark + 1, marks_on(count, gap) - 1) * cells];
  return (int2)(min(a.x, b.x), max(a.y, b.y));
}

// The picture is blocks of `count` rows of `length`, and lines run down a block. `wide_gap` is 0 for the first marks.
kernel void find_sites(global const float *restrict src, global const int2 *restrict wide_marks,
                       global int2 *restrict marks, int length, int count, int gap, int wide_gap, float pitch) {
  const int x = get_global_id(0) * LANES, mark = get_global_id(1), y = min(mark * gap, count - 1);
  if (x >= length || mark >= marks_on(count, gap)) return;
  src += get_global_id(2) * length * count + x;
  const int2 fence = wide_gap ? fence_of(wide_marks, length, count, wide_gap, y / wide_gap) : (int2)(0, count - 1);
  const int middle = clamp(y, fence.x, fence.y);
  CELL(float) least = INFINITY;
  CELL(int) sites = middle;
  // Outwards from the mark, until the way alone is too long.
  for (int out = 0; out <= max(middle - fence.x, fence.y - middle); out += 4) {
    const float shortest = (abs(middle - y) + out) * pitch;
    if (!ANY(least > shortest * shortest)) break;
    UNROLL for (int i = 0; i < 8; i++) {
      const int site = clamp(i % 2 ? middle + out + i / 2 + 1 : middle - out - i / 2, fence.x, fence.y);
      const float way = (site - y) * pitch;
      const CELL(float) squared = load_real(src + (size_t)site * length, length - x) + way * way;
      sites = squared < least ? site : sites;
      least = squared < least ? squared : least;
    }
  }
  int lanes[LANES];
  TO_ARRAY(sites, lanes);
  int first = lanes[0], last = lanes[0];
  for (int i = 1; i < LANES; i++) first = min(first, lanes[i]), last = max(last, lanes[i]);
  const size_t row = get_global_id(2) * marks_on(count, gap) + mark;
  marks[row * ((length + LANES - 1) / LANES) + get_global_id(0)] = (int2)(first, last);
}

// The last axis takes the root.
kernel void distance_in_band(global const float *restrict src, global const int2 *restrict marks,
                             global float *restrict dst, int length, int count, float pitch, int is_last) {
  const int x = get_global_id(0) * LANES, top = get_global_id(1) * BAND;
  if (x >= length || top >= count) return;
  const size_t start = get_global_id(2) * length * count + x;
  const int2 fence = fence_of(marks, length, count, BAND, get_global_id(1));
  CELL(float) least[BAND];
  UNROLL for (int i = 0; i < BAND; i++) least[i] = INFINITY;
  for (int site = fence.x; site <= fence.y; site++) {
    const CELL(float) so_far = load_real(src + start + (size_t)site * length, length - x);
    const float first = top - site;
    UNROLL for (int i = 0; i < BAND; i++) {
      const float way = (first + i) * pitch;
      least[i] = LESSER(least[i], so_far + way * way);
    }
  }
  UNROLL for (int i = 0; i < BAND; i++) {
    if (top + i < count) store_real(dst + start + (size_t)(top + i) * length, length - x, is_last ? sqrt(least[i]) : least[i]);
  }
}
