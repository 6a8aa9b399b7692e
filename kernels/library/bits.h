// A mask with one bit for each pixel, whose rows are whole words of 32. The rows of all slices follow each other.
#pragma once
#include "sample.h"

INLINE int words_in(int width) {
  return (width + 31) / 32;
}

// Of a word that is not 0.
#define LOWEST_BIT(word) (31 - clz((word) & -(word)))

typedef struct __attribute__((packed)) {
  JOIN(T, 16) samples;
} Sixteen;

// Of grey pixels, in a few vector instructions. A GPU needs them aligned. Neither comparison holds for NaN.
INLINE uint sixteen_bits(global const T *first) {
  const JOIN(T, 16) samples = GPU ? *(global const JOIN(T, 16) *)first : ((global const Sixteen *)first)->samples;
  const ushort16 places = (ushort16)(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768);
  const ulong4 set = as_ulong4(convert_ushort16((samples < (T)0) | (samples > (T)0)) & places);
  return (set.s0 | set.s1 | set.s2 | set.s3) * 0x0001000100010001 >> 48;
}

// Sets the bits of the pixels that belong to the mask, or with `zeros` of the others. Bits past a row's end are 0.
kernel void pack_bits(global const T *restrict src, global uint *restrict bits, int width, int rows, int zeros) {
  const int column = get_global_id(0), row = get_global_id(1), pixels = min(32, width - 32 * column);
  if (pixels <= 0 || row >= rows) return;
  global const T *first = src + ((size_t)row * width + 32 * column) * CHANNELS;
  uint word = 0;
  if (pixels == 32 && CHANNELS == 1 && (!GPU || width % 16 == 0)) {
    word = sixteen_bits(first) | sixteen_bits(first + 16) << 16;
  } else if (pixels == 32) {
    for (int i = 0; i < 32; i++) word |= (uint)is_set(first, i) << i;
  } else {
    for (int i = 0; i < pixels; i++) word |= (uint)is_set(first, i) << i;
  }
  bits[row * words_in(width) + column] = zeros ? ~word & ~0u >> (32 - pixels) : word;
}
