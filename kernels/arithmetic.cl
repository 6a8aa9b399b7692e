// @title Arithmetic
// @group Point and colour
// @about Combines two pictures pixel by pixel: add, subtract, difference, multiply, divide, minimum, maximum, mean.
//
// The result is scaled, offset, and then rounded and clipped to the input's type. Alpha is the input's.
//
// @arg other = original
// @arg operation = ADD
// @arg scale = 1 [0.0..4.0]
// @arg offset = 0 [-white..white]
// @require width(other) == width && height(other) == height "the other picture must have the input's size"
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @param CHANNELS = channels
// @arg src = input(packed)
// @global width * channels, height
// @local up to 64, 2
// @round local
// @halo 0
#include "library/sample.h"

typedef enum { ADD, SUBTRACT, DIFFERENCE, MULTIPLY, DIVIDE, MINIMUM, MAXIMUM, MEAN } Operation;

INLINE float combine(Operation operation, float a, float b) {
  switch (operation) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case DIFFERENCE: return fabs(a - b);
    case MULTIPLY: return a * b;
    // Integers have no infinity to divide into.
    case DIVIDE: return !FLOATING && b == 0 ? 0 : a / b;
    case MINIMUM: return a < b || isnan(a) ? a : b;
    case MAXIMUM: return a > b || isnan(a) ? a : b;
    default: return (a + b) / 2;
  }
}

kernel void arithmetic(global const T *src, global const Pixel *other, global T *dst, int width, int height,
                       Operation operation, float scale, float offset) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width * CHANNELS || y >= height) return;
  const int at = y * width * CHANNELS + x, channel = x % CHANNELS;
  const float value = combine(operation, src[at], CHANNEL_OF(other[at / CHANNELS], channel));
  dst[at] = channel < COLOURS ? to_sample(value * scale + offset) : src[at];
}
