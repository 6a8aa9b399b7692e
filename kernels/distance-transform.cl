// @title Distance transform
// @group Morphology
// @about Gives each pixel its exact Euclidean distance to the nearest zero pixel.
// @sample mask
//
// This is Meijster's method, whose time does not depend on the distances. Without any zero, all are infinite.
//
// @param T = sample_type
// @param CHANNELS = channels
// @local up to 64
// @round local
#include "library/sample.h"

// Farther than any pixel can be.
#define FAR (width + height)

// @pass columns nearest_in_column
// @arg src = input(packed)
// @arg dst = output(grey)
// @global width
kernel void nearest_in_column(global const T *src, global int *dst, int width, int height) {
  const int x = get_global_id(0);
  if (x >= width) return;
  int distance = FAR;
  for (int y = 0; y < height; y++) dst[y * width + x] = distance = is_set(src, y * width + x) ? min(distance + 1, FAR) : 0;
  for (int y = height - 2; y >= 0; y--) dst[y * width + x] = distance = min(distance + 1, dst[y * width + x]);
}

// From x to the nearest zero in a column, squared. As x moves, this is a parabola.
INLINE long squared(global const int *depths, int column, int x) {
  return (long)(x - column) * (x - column) + (long)depths[column] * depths[column];
}

// The answer is the lowest of the row's parabolas. They are stacked from the left, each with the x where it takes over.
//
// @pass rows nearest_in_row
// @arg stacks = output(width * height)
// @global height
kernel void nearest_in_row(global const int *src, global float *dst, global int2 *stacks, int width, int height) {
  const int y = get_global_id(0);
  if (y >= height) return;
  global const int *depths = src + y * width;
  global int2 *stack = stacks + y * width;
  int top = -1;
  for (int column = 0; column < width; column++) {
    while (top >= 0 && squared(depths, stack[top].s0, stack[top].s1) > squared(depths, column, stack[top].s1)) top--;
    const int last = top < 0 ? 0 : stack[top].s0;
    const long start = top < 0 ? 0 : 1 + (squared(depths, column, 0) - squared(depths, last, 0)) / (2 * (column - last));
    if (start < width) stack[++top] = (int2)(column, (int)start);
  }
  for (int x = width - 1; x >= 0; x--) {
    const int2 lowest = stack[top];
    dst[y * width + x] = depths[lowest.s0] == FAR ? INFINITY : sqrt((float)squared(depths, lowest.s0, x));
    if (x == lowest.s1) top--;
  }
}
