// The discrete Fourier transform along one axis, of any length. A work-group takes a line at a time.
#pragma once
#include "voxel.h"

INLINE float2 times(float2 a, float2 b) {
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE float2 conjugate(float2 a) {
  return (float2)(a.x, -a.y);
}

// e to the power of i pi `half_turns`.
INLINE float2 turned(float half_turns) {
  return (float2)(cospi(half_turns), sinpi(half_turns));
}

#define FOR_EACH_SHARE(k, count) for (int k = get_local_id(0); k < (count); k += get_local_size(0))

// In place, for a power of two. Forwards leaves the frequencies in bit-reversed order, which backwards takes.
INLINE void butterflies(global float2 *line, global const float2 *roots, int size, bool backwards) {
  for (int level = 1; level < size; level *= 2) {
    const int gap = backwards ? level : size / 2 / level, step = size / 2 / gap;
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_SHARE(k, size / 2) {
      const int within = k & (gap - 1), i = 2 * k - within;
      const float2 root = roots[within * step], a = line[i];
      const float2 b = backwards ? times(line[i + gap], conjugate(root)) : line[i + gap];
      line[i] = a + b;
      line[i + gap] = backwards ? a - b : times(a - b, root);
    }
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// Bluestein's way: the transform is a convolution with a chirp, which is done at `size`, a power of two of at least
// 2 * length - 1. Each group has 3 * size of `room`.
kernel void transform_lines(global const float2 *src, global float2 *dst, global float2 *room, int length, int stride,
                            int lines, int size) {
  global float2 *line = room + get_group_id(0) * 3 * size, *filter = line + size, *roots = filter + size;
  global float2 *chirp = roots + size / 2;
  FOR_EACH_SHARE(k, size / 2) roots[k] = turned(-2.0f * k / size);
  FOR_EACH_SHARE(k, size) {
    const long n = min(k, size - k);
    const float2 value = n < length ? turned((float)(n * n % (2 * length)) / length) : 0;
    filter[k] = value / size;
    if (k < length) chirp[k] = conjugate(value);
  }
  butterflies(filter, roots, size, false);
  for (int number = get_group_id(0); number < lines; number += get_num_groups(0)) {
    const int first = number / stride * stride * length + number % stride;
    FOR_EACH_SHARE(k, size) line[k] = k < length ? times(src[first + k * stride], chirp[k]) : 0;
    butterflies(line, roots, size, false);
    FOR_EACH_SHARE(k, size) line[k] = times(line[k], filter[k]);
    butterflies(line, roots, size, true);
    FOR_EACH_SHARE(k, length) dst[first + k * stride] = times(line[k], chirp[k]);
  }
}

// What is not finite counts as 0.
kernel void make_complex(global const float *src, global float2 *dst, int width, int height, int depth) {
  THIS_VOXEL;
  dst[i] = (float2)(isfinite(src[i]) ? src[i] : 0, 0);
}
