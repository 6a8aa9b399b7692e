#pragma once
#include "sample.h"

// Atomics compare only integers. These sort as the floats do.
INLINE uint key_of(float value) {
  return as_uint(value) ^ (as_int(value) < 0 ? ~0u : 1u << 31);
}

INLINE float value_of(uint key) {
  return as_float(key ^ (key >> 31 ? 1u << 31 : ~0u));
}

// The type in which a kernel takes labels to hand them on. Of one that can hold too much, such a value is then refused.
#define OUTGROWS_INT_uint 1
#define OUTGROWS_INT_double 1
#if JOIN(OUTGROWS_INT_, T)
typedef int LabelSample;
#else
typedef T LabelSample;
#endif

// A sample of a label picture. NaN and what is below 0 are background.
#define AS_LABEL(value) ((value) > 0 ? convert_int_sat(value) : 0)
INLINE int as_label(T value) {
  return AS_LABEL(value);
}
