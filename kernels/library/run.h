// Computing on runs: RUN samples that follow each other in memory, as one vector.
//
// Beside those of sample.h, a source that includes this defines
//   RUN  4, 8 or 16
//   GPU  whether to load and compute in the way that suits a GPU
#pragma once
#include "sample.h"

#ifndef RUN
#define RUN 4
#endif

// A GPU's registers have 32 bits, and narrower arithmetic only adds masking. A CPU fits more narrow lanes in a vector.
#if GPU && BITS(T) < 32
#define LANE int
#else
#define LANE T
#endif
#if GPU && BITS(OUT) < 32
#define OUT_LANE int
#else
#define OUT_LANE OUT
#endif

#define VECTOR(name) JOIN(name, RUN)
#define CONVERT(type) VECTOR(JOIN(convert_, type))
#define FROM_LANES(array) VECTOR(vload)(0, array)
#define TO_LANES(vector, array) VECTOR(vstore)(vector, 0, array)

typedef VECTOR(LANE) Run;
typedef VECTOR(OUT_LANE) Result;
typedef VECTOR(float) Floats;
typedef VECTOR(int) Ints;

INLINE Floats to_floats(Run run) {
  return CONVERT(float)(run);
}

// -1 in each lane that is NaN, and whether there is such a lane. For integers these leave no code.
#define NAN_LANES(values) (FLOATING ? isnan(values) : (Ints)0)
#define ANY_NAN_LANE(values) (FLOATING && any(isnan(values)))

// For values that are known to lie in the output's range, such as weighted means of the input.
INLINE Result rounded(Floats values) {
  return ROUNDED(values, VECTOR, OUT_LANE);
}

INLINE Result saturated(Floats values) {
#if BITS(OUT) < 32
  // That is one instruction of a GPU.
  if (GPU && !FLOATING) return CONVERT(OUT_LANE)(JOIN(CONVERT(OUT), _sat_rte)(values));
  values = min(max(values, (float)LOWEST(OUT)), (float)HIGHEST(OUT));
#endif
  return rounded(values);
}

// 255 where a comparison of vectors holds, which makes it -1, and 0 elsewhere.
#define MASK(comparison) CONVERT(OUT_LANE)((comparison) & 255)

// The mask of the values above a level, or of the others. NaN is in neither.
#define MASK_ABOVE(values, level, invert) MASK((((values) > (level)) ^ ((invert) ? -1 : 0)) & ~NAN_LANES(values))

// Sample i of a run, taken from the widest load that covers it. The compiler merges the loads that lanes share.
INLINE LANE aligned_sample(global const T *run, int i) {
#if BITS(T) < 32
  const int word = i * BITS(T) / 32, shift = i * BITS(T) % 32;
#if RUN * BITS(T) == 32
  const uint4 words = *(global const uint *)run;
#elif RUN * BITS(T) == 64
  const uint4 words = (*(global const uint2 *)run).xyxy;
#else
  const uint4 words = ((global const uint4 *)run)[word / 4];
#endif
  return (T)((word % 4 == 0 ? words.x : word % 4 == 1 ? words.y : word % 4 == 2 ? words.z : words.w) >> shift);
#else
  const JOIN(T, 4) four = ((global const JOIN(T, 4) *)run)[i / 4];
  return i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
#endif
}

INLINE void store_aligned(global OUT *run, Result values) {
#if BITS(OUT) < 32
  int lanes[RUN];
  uint words[8] = {0};
  TO_LANES(CONVERT(int)(values), lanes);
  UNROLL for (int i = 0; i < RUN; i++) words[i * BITS(OUT) / 32] |= (lanes[i] & ((1u << BITS(OUT)) - 1)) << (i * BITS(OUT) % 32);
#if RUN * BITS(OUT) == 32
  *(global uint *)run = words[0];
#elif RUN * BITS(OUT) == 64
  *(global uint2 *)run = vload2(0, words);
#else
  UNROLL for (int i = 0; i < RUN * BITS(OUT) / 128; i++) ((global uint4 *)run)[i] = vload4(i, words);
#endif
#else
  *(global Result *)run = values;
#endif
}

// PoCL splits vload and vstore into pieces, but takes a packed struct in one instruction.
typedef struct __attribute__((packed)) {
  VECTOR(T) values;
} UnalignedRun;

typedef struct __attribute__((packed)) {
  VECTOR(OUT) values;
} UnalignedResult;

INLINE Run load_unaligned(global const T *run) {
  return CONVERT(LANE)(((global const UnalignedRun *)run)->values);
}

INLINE void store_unaligned(global OUT *run, Result values) {
  if (GPU) VECTOR(vstore)(CONVERT(OUT)(values), 0, run);
  else ((global UnalignedResult *)run)->values = CONVERT(OUT)(values);
}

RARE void store_first(global OUT *run, Result values, int count) {
  OUT_LANE lanes[RUN];
  TO_LANES(values, lanes);
  UNROLL for (int i = 0; i < RUN; i++) if (i < count) run[i] = lanes[i];
}

// The run that starts at a multiple of RUN in a buffer of `count` samples. Past the end it repeats the last one.
INLINE Run load_run(global const T *src, int first, int count) {
  LANE lanes[RUN];
  if (first + RUN > count) {
    UNROLL for (int i = 0; i < RUN; i++) lanes[i] = src[min(first + i, count - 1)];
  } else if (GPU) {
    UNROLL for (int i = 0; i < RUN; i++) lanes[i] = aligned_sample(src + first, i);
  } else {
    return load_unaligned(src + first);
  }
  return FROM_LANES(lanes);
}

// The same of a second picture, of floats.
INLINE Floats load_float_run(global const float *src, int first, int count) {
  if (first + RUN <= count) return *(global const Floats *)(src + first);
  float lanes[RUN];
  UNROLL for (int i = 0; i < RUN; i++) lanes[i] = src[min(first + i, count - 1)];
  return FROM_LANES(lanes);
}

INLINE void store_run(global OUT *dst, int first, int count, Result values) {
  if (first + RUN > count) store_first(dst + first, values, count - first);
  else if (GPU) store_aligned(dst + first, values);
  else store_unaligned(dst + first, values);
}
