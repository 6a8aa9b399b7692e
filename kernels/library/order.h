#pragma once
#include "sample.h"

// Atomics compare only integers. These sort as the floats do.
INLINE uint key_of(float value) {
  return as_uint(value) ^ (as_int(value) < 0 ? ~0u : 1u << 31);
}

INLINE float value_of(uint key) {
  return as_float(key ^ (key >> 31 ? 1u << 31 : ~0u));
}

// A sample of a label picture. NaN and what is below 0 are background.
INLINE int as_label(T value) {
  return value > 0 ? convert_int_sat(value) : 0;
}
