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

// `Parts` is the same place in each of those lines, which a CPU has in the lanes of its vectors. There a group is one
// work-item and has no barriers, since PoCL's compiler fails on these.
#if GPU
#define GROUP_SIZE
#define FOR_EACH_SHARE(k, count) ROLLED for (int k = get_local_id(0); k < (count); k += get_local_size(0))
#define AWAIT_SHARES barrier(CLK_GLOBAL_MEM_FENCE)
#define AT_ONCE 1
#define ROOM 3
typedef float Parts;
#define EACH_LANE(DO) DO(0)
#define IN_LANE(parts, lane) parts
#else
#define GROUP_SIZE __attribute__((reqd_work_group_size(1, 1, 1)))
#define FOR_EACH_SHARE(k, count) ROLLED for (int k = 0; k < (count); k++)
#define AWAIT_SHARES
#define AT_ONCE 8
#define ROOM 12 // 10, and what keeps the vectors aligned
typedef float8 Parts;
#define EACH_LANE(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define IN_LANE(parts, lane) parts.s##lane
#endif
typedef struct {
  Parts real, imaginary;
} Waves;

INLINE Waves times_root(Waves waves, float2 root) {
  const Waves product = {waves.real * root.x - waves.imaginary * root.y, waves.real * root.y + waves.imaginary * root.x};
  return product;
}

#define BUTTERFLY(a, b, root)                                                      \
  {                                                                                \
    if (backwards) b = times_root(b, conjugate(root));                             \
    const Waves difference = {a.real - b.real, a.imaginary - b.imaginary};         \
    a.real += b.real, a.imaginary += b.imaginary;                                  \
    b = difference;                                                                \
    if (!backwards) b = times_root(b, root);                                       \
  }

// Transforms `count` values in blocks whose `size` is a power of two: in place, and two levels at a time; an odd one out
// has neighbours for pairs. Forwards leaves the frequencies in bit-reversed order, which backwards takes.
INLINE void butterflies(global Waves *line, global const float2 *roots, int count, int size, bool backwards) {
  const int least = size & 0x2aaaaaaa ? 2 : 4;
  for (int level = 1; level < size; level *= 4) {
    const int span = backwards ? least * level : size / level, gap = span / 4, step = size / span;
    AWAIT_SHARES;
    FOR_EACH_SHARE(k, gap ? 0 : count / 2) BUTTERFLY(line[2 * k], line[2 * k + 1], (float2)(1, 0))
    FOR_EACH_SHARE(k, gap ? count / 4 : 0) {
      const int within = k & (gap - 1);
      global Waves *at = line + 4 * k - 3 * within;
      const float2 root = roots[within * step], next = (float2)(root.y, -root.x), inner = roots[2 * within * step];
      Waves a = at[0], b = at[gap], c = at[2 * gap], d = at[3 * gap];
      if (backwards) { BUTTERFLY(a, b, inner) BUTTERFLY(c, d, inner) }
      BUTTERFLY(a, c, root) BUTTERFLY(b, d, next)
      if (!backwards) { BUTTERFLY(a, b, inner) BUTTERFLY(c, d, inner) }
      at[0] = a, at[gap] = b, at[2 * gap] = c, at[3 * gap] = d;
    }
  }
  AWAIT_SHARES;
}

INLINE int bits_reversed(uint index, int size) {
  index = (index & 0x55555555) << 1 | (index >> 1 & 0x55555555);
  index = (index & 0x33333333) << 2 | (index >> 2 & 0x33333333);
  index = (index & 0x0f0f0f0f) << 4 | (index >> 4 & 0x0f0f0f0f);
  return (rotate(index & 0x00ff00ff, 24u) | rotate(index & 0xff00ff00, 8u)) >> 1 >> clz(size);
}

// Splits each block of `span` values into `radix` blocks, which hold every radix-th of its frequencies. The radix is odd,
// and a work-item takes two opposite remainders, since they share their products. `circle` has all roots of `length`.
INLINE void split_blocks(global const Waves *from, global Waves *to, global const float2 *circle, uint length, uint span,
                         uint radix) {
  const uint gap = span / radix, part = length / radix, step = length / span;
  FOR_EACH_SHARE(k, part * (radix / 2 + 1)) {
    const uint remainder = k / part, place = k % part, within = place % gap;
    global const Waves *at = from + (place - within) * radix + within;
    Waves even = at[0], odd = {(Parts)0, (Parts)0};
    ROLLED for (uint j = 1, turn = remainder; 2 * j < radix; j++, turn += remainder) {
      if (turn >= radix) turn -= radix;
      const float2 root = circle[turn * part];
      const Waves a = at[j * gap], b = at[span - j * gap];
      even.real += (a.real + b.real) * root.x, even.imaginary += (a.imaginary + b.imaginary) * root.x;
      odd.real += (b.imaginary - a.imaginary) * root.y, odd.imaginary += (a.real - b.real) * root.y;
    }
    const Waves sum = {even.real + odd.real, even.imaginary + odd.imaginary};
    const Waves difference = {even.real - odd.real, even.imaginary - odd.imaginary};
    to[k] = times_root(sum, circle[within * step * remainder]);
    if (remainder) to[(radix - remainder) * part + place] = times_root(difference, circle[within * step * (radix - remainder)]);
  }
}

// A split costs as much as its radix, and not far beyond this one as much as Bluestein's way.
#define LARGEST_RADIX 61

INLINE bool has_small_factors(int odd) {
  for (int radix = 3; radix <= min(odd, LARGEST_RADIX); radix += 2)
    while (odd % radix == 0) odd /= radix;
  return odd == 1;
}

// A line is split by each odd factor of its length, which leaves blocks of a power of two. With a large factor it goes
// Bluestein's way: the transform is a convolution with a chirp, done in one block of `size`. That is the length where it is
// a power of two, and else the next one from twice the length. Each group has ROOM * size of `room`.
kernel GROUP_SIZE void transform_lines(global const float2 *src, global float2 *dst, global float2 *room, int length,
                                       int stride, int lines, int size) {
  global float2 *filter = room + (ROOM * get_group_id(0) + AT_ONCE) * size, *roots = filter + size;
  global float2 *chirp = roots + size / 2, *circle = filter;
  global Waves *line = (global Waves *)(filter - AT_ONCE * size);
  const int odd_part = length / (length & -length);
  const bool is_direct = has_small_factors(odd_part);
  const int count = is_direct ? length : size, block = is_direct ? length / odd_part : size;
  // The sizes of the convolution's steps are 0 where there is none, so that all barriers stand outside conditions.
  const int padded = is_direct ? 0 : size;
  FOR_EACH_SHARE(k, block / 2) roots[k] = turned(-2.0f * k / block);
  FOR_EACH_SHARE(k, count > block ? length / 2 + 1 : 0) {
    const float2 root = turned(-2.0f * k / length);
    circle[length - k] = conjugate(root), circle[k] = root;
  }
  FOR_EACH_SHARE(k, padded) {
    const long n = min(k, size - k);
    const float2 value = n < length ? turned((float)(n * n % (2 * length)) / length) : 0;
    line[k].real = value.x / size, line[k].imaginary = value.y / size;
    if (k < length) chirp[k] = conjugate(value);
  }
  butterflies(line, roots, padded, padded, false);
  FOR_EACH_SHARE(k, padded) filter[k] = (float2)(IN_LANE(line[k].real, 0), IN_LANE(line[k].imaginary, 0));

  for (int first = get_group_id(0) * AT_ONCE; first < lines; first += get_num_groups(0) * AT_ONCE) {
    // Past the last line, that one is done again.
    int starts[AT_ONCE];
    for (int lane = 0; lane < AT_ONCE; lane++) {
      const int number = min(first + lane, lines - 1);
      starts[lane] = number / stride * stride * length + number % stride;
    }
    AWAIT_SHARES;
    FOR_EACH_SHARE(k, count) {
      Waves waves = {(Parts)0, (Parts)0};
#define TAKE(lane) { const float2 value = src[starts[lane] + k * stride]; IN_LANE(waves.real, lane) = value.x, IN_LANE(waves.imaginary, lane) = value.y; }
      if (k < length) { EACH_LANE(TAKE) }
#undef TAKE
      if (k < length && !is_direct) waves = times_root(waves, chirp[k]);
      line[k] = waves;
    }
    // The splits go to and fro between two places in the line.
    int start = 0;
    for (int span = count, radix = 3; span > block; span /= radix, start = length - start) {
      while (span % radix) radix += 2;
      AWAIT_SHARES;
      split_blocks(line + start, line + length - start, circle, length, span, radix);
    }
    butterflies(line + start, roots, count, block, false);
    FOR_EACH_SHARE(k, padded) line[k] = times_root(line[k], filter[k]);
    butterflies(line, roots, padded, padded, true);
    FOR_EACH_SHARE(k, length) {
      Waves waves = line[is_direct ? start + k % odd_part * block + bits_reversed(k / odd_part, block) : k];
      if (!is_direct) waves = times_root(waves, chirp[k]);
#define GIVE(lane) dst[starts[lane] + k * stride] = (float2)(IN_LANE(waves.real, lane), IN_LANE(waves.imaginary, lane));
      EACH_LANE(GIVE)
#undef GIVE
    }
  }
}

// What is not finite counts as 0.
kernel void make_complex(global const float *src, global float2 *dst, int width, int height, int depth) {
  THIS_VOXEL;
  dst[i] = (float2)(isfinite(src[i]) ? src[i] : 0, 0);
}
