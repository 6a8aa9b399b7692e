#pragma once
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

static inline int64_t round_up(double value, double multiple) { return (int64_t)(ceil(value / multiple) * multiple); }

// The nearest whole number within the bounds.
static inline double saturate(double value, double least, double most) {
  return isnan(value) ? 0 : fmin(most, fmax(least, floor(value + 0.5)));
}

// Rows of items of "size" bytes become columns.
static inline void transpose(void *to, const void *from, size_t rows, size_t columns, size_t size) {
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++)
      memcpy((char *)to + (column * rows + row) * size, (const char *)from + (row * columns + column) * size, size);
}

// Puts a slice's number, as a uint32_t, before each of its rows. It gives the end of what it has written.
static inline char *number_rows(char *to, const char *from, size_t rows, size_t size, uint32_t slice) {
  for (size_t row = 0; row < rows; row++, to += sizeof slice + size) {
    memcpy(to, &slice, sizeof slice);
    memcpy(to + sizeof slice, from + row * size, size);
  }
  return to;
}

// The largest double has 309 digits.
enum { NUMBER_LENGTH = 320 };

// A definition's number as OpenCL C reads it. A whole one is an integer, so that it can size an array.
static inline const char *number_text(char text[NUMBER_LENGTH], double number) {
  if (!isfinite(number)) return isnan(number) ? "NAN" : number < 0 ? "(-INFINITY)" : "INFINITY";
  snprintf(text, NUMBER_LENGTH, number != floor(number) ? "(%.17ef)" : number < 0 ? "(%.0f)" : "%.0f", number + 0.0);
  return text;
}
