#pragma once
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

static inline int64_t round_up(double value, double multiple) { return (int64_t)(ceil(value / multiple) * multiple); }

// The nearest whole number within the bounds.
static inline double saturate(double value, double least, double most) {
  return isnan(value) ? 0 : fmin(most, fmax(least, floor(value + 0.5)));
}

// The largest double has 309 digits.
enum { NUMBER_LENGTH = 320 };

// A definition's number as OpenCL C reads it. A whole one is an integer, so that it can size an array.
static inline const char *number_text(char text[NUMBER_LENGTH], double number) {
  if (!isfinite(number)) return isnan(number) ? "NAN" : number < 0 ? "(-INFINITY)" : "INFINITY";
  snprintf(text, NUMBER_LENGTH, number != floor(number) ? "(%.17ef)" : number < 0 ? "(%.0f)" : "%.0f", number + 0.0);
  return text;
}
