// What differs between sample types. A source that includes this has the line
//   @param T = sample_type
// and, if it takes colour, @param CHANNELS = channels. It defines OUT where it writes another type than T.
#pragma once

#ifndef CHANNELS
#define CHANNELS 1
#endif
#ifndef OUT
#define OUT T
#endif

// The last of two or of four channels is alpha.
#define COLOURS (CHANNELS == 2 || CHANNELS == 4 ? CHANNELS - 1 : CHANNELS)

#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline, cold))
#define UNROLL _Pragma("unroll")
// For a loop that is short or rare: unrolled or in vectors, it would only take longer to build.
#define ROLLED _Pragma("nounroll")
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#define BITS_uchar 8
#define BITS_char 8
#define BITS_ushort 16
#define BITS_short 16
#define BITS_uint 32
#define BITS_int 32
#define BITS_long 64
#define BITS_float 32
#define BITS_double 64
#define BITS(type) JOIN(BITS_, type)

// For #if, where a name that is not defined counts as 0.
#define IS_FLOAT_float 1
#define IS_FLOAT_double 1
#define IS_FLOAT(type) JOIN(IS_FLOAT_, type)

// The same for the input, in an expression.
#if IS_FLOAT(T)
#define FLOATING 1
#else
#define FLOATING 0
#endif

// NaN is a sample without a value. An integer always has one, so for those this leaves no code.
#define IS_NAN_SAMPLE(value) (FLOATING && isnan((float)(value)))

// How much of a mean's weight lies on samples with a value, and the mean of those. With all there, nothing is rounded.
#define SHARE_OF(weight, total) ((weight) == (total) ? 1 : (weight) / (total))
#define MADE_UP(sum, share) ((share) == 1 ? (sum) : (sum) / (share))

// The range of an integer type.
#define LOWEST(type) ((type)-1 < 1 ? -(1L << (BITS(type) - 1) % 32) : 0)
#define HIGHEST(type) (LOWEST(type) + (1L << BITS(type) % 64) - 1)

// What no sample of the input lies beyond.
#if FLOATING
#define LEAST_SAMPLE ((T)-INFINITY)
#define GREATEST_SAMPLE ((T)INFINITY)
#else
#define LEAST_SAMPLE ((T)LOWEST(T))
#define GREATEST_SAMPLE ((T)HIGHEST(T))
#endif

// Rounded alike wherever it stands. Left to itself, a GPU's compiler chooses which product of a sum to fuse.
#define MULTIPLY_ADD(a, b, c) (GPU ? fma(a, b, c) : (a) * (b) + (c))

// A power of two that brings a size to where its square neither overflows nor vanishes. For ordinary sizes it is 1.
#define RESCALING(size, type) \
  (!FLOATING ? (type)1 : (size) < 0x1p-30f ? (type)0x1p70f : (size) > 0x1p30f ? (type)0x1p-70f : (type)1)

// For sums over a whole picture.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#else
typedef float Real;
#endif

// Rounds to the nearest value that the output can hold.
INLINE OUT to_sample(float value) {
#if IS_FLOAT(OUT)
  return value;
#else
  return JOIN(JOIN(convert_, OUT), _sat)(rint(value));
#endif
}

// Adding this to a float below 2^22 rounds it to a whole number, which is then the low bits of the sum.
// That is several times faster than a conversion that rounds.
#define ROUNDER 12582912.0f

// Floats in the output's range as a vector of `type`. WIDE(name) appends the vector's width to a name.
#if IS_FLOAT(OUT)
#define ROUNDED(values, WIDE, type) WIDE(JOIN(convert_, type))(values)
#elif BITS(OUT) < 32
#define ROUNDED(values, WIDE, type) WIDE(JOIN(convert_, type))(WIDE(as_int)(values + ROUNDER) - as_int(ROUNDER))
#else
#define ROUNDED(values, WIDE, type) JOIN(WIDE(JOIN(convert_, type)), _sat)(rint(values))
#endif

// Likewise sums, times the share of each sample. Floating results take doubles, so that equal samples are their mean.
#if IS_FLOAT(OUT) && defined(cl_khr_fp64)
#define MEAN_OF(sums, per_sample, WIDE, type) WIDE(JOIN(convert_, type))(WIDE(convert_double)(sums) * per_sample)
#else
#define MEAN_OF(sums, per_sample, WIDE, type) \
  ROUNDED(MULTIPLY_ADD(WIDE(convert_float)(sums), (WIDE(float))per_sample, (WIDE(float))0), WIDE, type)
#endif

// Past either end of a row, the same channel of the pixel at that end.
INLINE int replicated(int x, int length) {
  const int channel = (x % CHANNELS + CHANNELS) % CHANNELS;
  return clamp(x, channel, length - CHANNELS + channel);
}

// The index of the pixel nearest to (x, y), which replicates the border.
INLINE int nearest_pixel(int x, int y, int width, int height) {
  return clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1);
}

// Whether a pixel belongs to a mask: any colour of it is neither 0 nor NaN.
INLINE bool is_set(global const T *src, int pixel) {
  bool is_any = false;
  for (int c = 0; c < COLOURS; c++) {
    const T value = src[pixel * CHANNELS + c];
    is_any |= value != 0 && !IS_NAN_SAMPLE(value);
  }
  return is_any;
}

// A second picture is declared with this type, so that it arrives in colour whenever the input is in colour.
#if CHANNELS >= 3
typedef float4 Pixel;
#define CHANNEL_OF(pixel, c) ((c) == 0 ? (pixel).x : (c) == 1 ? (pixel).y : (pixel).z)
#else
typedef float Pixel;
#define CHANNEL_OF(pixel, c) (pixel)
#endif

INLINE Pixel pixel_at(global const T *src, int index) {
#if CHANNELS >= 3
  return (float4)(src[index * CHANNELS], src[index * CHANNELS + 1], src[index * CHANNELS + 2], 1);
#else
  return src[index * CHANNELS];
#endif
}
