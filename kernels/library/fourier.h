// The discrete Fourier transform along one axis, of any length. A work-group takes AT_ONCE lines at a time.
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

// Of `length` frequencies or shifts that go round, the later half are negative.
INLINE int about_zero(int index, int length) {
  return index < (length + 1) / 2 ? index : index - length;
}

#define FOR_EACH_SHARE(k, count) ROLLED for (int k = get_local_id(0); k < (count); k += get_local_size(0))

// The same place in each of those lines, which a CPU has in the lanes of its vectors.
#if GPU
#define AT_ONCE 1
#define ROOM 3
typedef float Parts;
#else
#define AT_ONCE 8
#define ROOM 12 // 10, and what keeps the vectors aligned
typedef float8 Parts;
#endif
typedef struct {
  Parts real, imaginary;
} Waves;
#define PART(parts, lane) ((global float *)&(parts))[lane]

INLINE void set_product(global Waves *waves, Parts real, Parts imaginary, float2 factor) {
  waves->real = real * factor.x - imaginary * factor.y;
  waves->imaginary = real * factor.y + imaginary * factor.x;
}

// In place, for a power of two. Forwards leaves the frequencies in bit-reversed order, which backwards takes.
INLINE void butterflies(global Waves *line, global const float2 *roots, int size, bool backwards) {
  for (int level = 1; level < size; level *= 2) {
    const int gap = backwards ? level : size / 2 / level, step = size / 2 / gap;
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_SHARE(k, size / 2) {
      const int within = k & (gap - 1);
      global Waves *a = line + 2 * k - within, *b = a + gap;
      const float2 root = roots[within * step];
      if (backwards) set_product(b, b->real, b->imaginary, conjugate(root));
      const Parts real = a->real - b->real, imaginary = a->imaginary - b->imaginary;
      a->real += b->real, a->imaginary += b->imaginary;
      if (backwards) b->real = real, b->imaginary = imaginary;
      else set_product(b, real, imaginary, root);
    }
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}

INLINE int bits_reversed(int index, int size) {
  int reversed = 0;
  ROLLED for (; size > 1; size /= 2, index /= 2) reversed = 2 * reversed + index % 2;
  return reversed;
}

// `size` is the length where that is a power of two. Other lengths go Bluestein's way: the transform is a convolution
// with a chirp, which is done at a `size` of at least 2 * length - 1. Each group has ROOM * size of `room`.
kernel void transform_lines(global const float2 *src, global float2 *dst, global float2 *room, int length, int stride,
                            int lines, int size) {
  global float2 *filter = room + (ROOM * get_group_id(0) + AT_ONCE) * size, *roots = filter + size;
  global float2 *chirp = roots + size / 2;
  global Waves *line = (global Waves *)(filter - AT_ONCE * size);
  const bool is_direct = size == length;
  // The sizes of the convolution's steps are 0 where there is none, so that all barriers stand outside conditions.
  const int padded = is_direct ? 0 : size;
  FOR_EACH_SHARE(k, size / 2) roots[k] = turned(-2.0f * k / size);
  FOR_EACH_SHARE(k, padded) {
    const long n = min(k, size - k);
    const float2 value = n < length ? turned((float)(n * n % (2 * length)) / length) : 0;
    line[k].real = value.x / size, line[k].imaginary = value.y / size;
    if (k < length) chirp[k] = conjugate(value);
  }
  butterflies(line, roots, padded, false);
  FOR_EACH_SHARE(k, padded) filter[k] = (float2)(PART(line[k].real, 0), PART(line[k].imaginary, 0));

  for (int first = get_group_id(0) * AT_ONCE; first < lines; first += get_num_groups(0) * AT_ONCE) {
    // Past the last line, that one is done again.
    int starts[AT_ONCE];
    for (int lane = 0; lane < AT_ONCE; lane++) {
      const int number = min(first + lane, lines - 1);
      starts[lane] = number / stride * stride * length + number % stride;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_SHARE(k, size) {
      line[k].real = line[k].imaginary = 0;
      if (k >= length) continue;
      for (int lane = 0; lane < AT_ONCE; lane++) {
        const float2 value = src[starts[lane] + k * stride];
        PART(line[k].real, lane) = value.x, PART(line[k].imaginary, lane) = value.y;
      }
      if (!is_direct) set_product(line + k, line[k].real, line[k].imaginary, chirp[k]);
    }
    butterflies(line, roots, size, false);
    FOR_EACH_SHARE(k, padded) set_product(line + k, line[k].real, line[k].imaginary, filter[k]);
    butterflies(line, roots, padded, true);
    FOR_EACH_SHARE(k, length) {
      global Waves *waves = line + (is_direct ? bits_reversed(k, size) : k);
      if (!is_direct) set_product(waves, waves->real, waves->imaginary, chirp[k]);
      for (int lane = 0; lane < AT_ONCE; lane++)
        dst[starts[lane] + k * stride] = (float2)(PART(waves->real, lane), PART(waves->imaginary, lane));
    }
  }
}

// What is not finite counts as 0.
kernel void make_complex(global const float *src, global float2 *dst, int width, int height, int depth) {
  THIS_VOXEL;
  dst[i] = (float2)(isfinite(src[i]) ? src[i] : 0, 0);
}
