// The median of floats on a CPU. A tile's samples are sorted once, so that each has a rank of its own. The shape then
// moves along each row as a set of ranks, a bit for each, of which only the rim changes.
#pragma once
#include "order.h"
#include "ranks.h"

#define NAN_KEY (~0u)

// Gives `order` the places of the keys from the least up, and `ranks` the reverse. It sorts by a byte at a time.
INLINE void rank_keys(local const uint *keys, local ushort *order, local ushort *ranks, int count) {
  for (int i = 0; i < count; i++) order[i] = i;
  for (int shift = 0; shift < 32; shift += 8) {
    local ushort *from = shift % 16 ? ranks : order, *to = shift % 16 ? order : ranks;
    int starts[257] = {0};
    for (int i = 0; i < count; i++) starts[(keys[i] >> shift & 255) + 1]++;
    for (int digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
    for (int i = 0; i < count; i++) to[starts[keys[from[i]] >> shift & 255]++] = from[i];
  }
  for (int rank = 0; rank < count; rank++) ranks[order[rank]] = rank;
}

typedef struct {
  local ulong *words;
  int known, count; // the ranks from `known` up are NaN's, and `count` are the others in the set
  int word, below;  // where the last search ended, and the ranks in the words before that
} RankSet;

INLINE void change_rank(RankSet *set, uint rank, int change) {
  set->words[rank / 64] ^= 1UL << rank % 64;
  set->below += (rank / 64 < set->word) * change, set->count += (rank < set->known) * change;
}

INLINE int nth_rank(RankSet *set, int n) {
  while (set->below > n) set->below -= popcount(set->words[--set->word]);
  while (set->below + (int)popcount(set->words[set->word]) <= n) set->below += popcount(set->words[set->word++]);
  ulong bits = set->words[set->word];
  for (int i = set->below; i < n; i++) bits &= bits - 1;
  return set->word * 64 + popcount(~bits & (bits - 1));
}

// The first work-item of a group takes one channel of `side` × `side` pixels. `ends` has room for each chord's first and
// last sample.
kernel void median_ranked(global const T *restrict src, global T *restrict dst, int3 size, int3 reach,
                          global const int *restrict chords, int side, local uint *keys, local ushort *order,
                          local ushort *ranks, local ulong *present, local ushort2 *ends) {
  const int left = get_group_id(0) / CHANNELS * side, channel = get_group_id(0) % CHANNELS, width = size.x / CHANNELS;
  const int top = get_group_id(1) * side, z = get_global_id(2);
  if (!FLOATING || item_in_group() != 0 || left >= width || top >= size.y) return;
  const int3 own = (int3)(min(side, width - left), min(side, size.y - top), 1), tile = own + 2 * reach;
  int count = 0, known = 0, lines = 0;
  for (int dz = -reach.z; dz <= reach.z; dz++) {
    for (int dy = -reach.y; dy <= reach.y; dy++) {
      const int middle = count + (dy + reach.y) * tile.x + reach.x, chord = CHORD_AT(reach, dy, dz);
      if (chord >= 0) ends[lines++] = (ushort2)(middle - chord, middle + chord);
    }
    for (int y = top - reach.y; y < top + own.y + reach.y; y++) {
      global const T *row = nearest_row(src, size, y, z + dz) + channel;
      for (int x = left - reach.x; x < left + own.x + reach.x; x++) {
        const float value = row[clamp(x, 0, width - 1) * CHANNELS];
        keys[count++] = isnan(value) ? NAN_KEY : key_of(value), known += !isnan(value);
      }
    }
  }
  rank_keys(keys, order, ranks, count);

  for (int y = 0; y < own.y; y++) {
    RankSet set = {present, known, 0, 0, 0};
    local const ushort *at = ranks + y * tile.x;
    for (int i = 0; i <= count / 64; i++) present[i] = 0;
    for (int line = 0; line < lines; line++)
      for (int i = ends[line].x; i <= ends[line].y; i++) change_rank(&set, at[i], 1);
    for (int x = 0; x < own.x; x++, at++) {
      for (int line = 0; x > 0 && line < lines; line++)
        change_rank(&set, at[ends[line].x - 1], -1), change_rank(&set, at[ends[line].y], 1);
      const size_t here = (size_t)(z * size.y + top + y) * size.x + (left + x) * CHANNELS + channel;
      float median = src[here];
      if (!isnan(median)) {
        median = value_of(keys[order[nth_rank(&set, set.count / 2)]]);
        const float low = set.count % 2 ? median : value_of(keys[order[nth_rank(&set, set.count / 2 - 1)]]);
        if (low != median) median = low / 2 + median / 2;
      }
      dst[here] = median;
    }
  }
}
