// The passes that give `range.ends`: the least and the greatest finite value of the input, made grey, or else 0 and 0.
// They read it as RANGE_SAMPLE, by default T.
//
// @shared
#include "order.h"
#ifndef RANGE_SAMPLE
#define RANGE_SAMPLE T
#endif

// `keys[0]` is inverted, so that both start at 0 and only grow.
//
// @pass ends find_ends
// @arg src = input(grey)
// @arg samples = count(src)
// @arg keys = output(2)
// @global GPU ? min(65536, roundup(samples / 8 + 1, 32)) : 32
// @local up to GPU ? 32 : 1
kernel void find_ends(global const RANGE_SAMPLE *src, global uint *keys, long samples) {
  const long item = get_global_id(0), items = get_global_size(0), runs = samples / 8, each = runs / items + 1;
  float8 low = INFINITY, high = -INFINITY;
  for (long run = GPU ? item : item * each; run < (GPU ? runs : min(runs, (item + 1) * each)); run += GPU ? items : 1) {
    const float8 values = convert_float8(vload8(run, src));
    low = values < low && values > -INFINITY ? values : low;
    high = values > high && values < INFINITY ? values : high;
  }
  const float4 lows = min(low.lo, low.hi), highs = max(high.lo, high.hi);
  float least = min(min(lows.x, lows.y), min(lows.z, lows.w)), greatest = max(max(highs.x, highs.y), max(highs.z, highs.w));
  const float last = item < samples % 8 ? (float)src[runs * 8 + item] : NAN;
  if (isfinite(last)) least = min(least, last), greatest = max(greatest, last);
  if (least <= greatest) atomic_max(&keys[0], ~key_of(least)), atomic_max(&keys[1], key_of(greatest));
}

// @pass range tell_ends
// @arg keys = ends.keys
// @arg ends = output(2)
// @global 1
// @local 1
kernel void tell_ends(global const uint *keys, global float *ends) {
  ends[0] = keys[1] ? value_of(~keys[0]) : 0;
  ends[1] = keys[1] ? value_of(keys[1]) : 0;
}
