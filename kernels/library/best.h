// The place with the greatest score, of all that one work-group of up to SCAN_GROUP has tried.
#pragma once
#include "scan.h"

typedef struct {
  Real score;
  int place;
} Best;

#define NO_BEST {-INFINITY, INT_MAX}

// Of equal scores, the lower place wins.
INLINE void try_place(Best *best, int place, Real score) {
  if (score > best->score || (score == best->score && place < best->place)) best->score = score, best->place = place;
}

// All work-items of the group must call this.
INLINE Best best_of_group(Best own, local Real *scores, local int *places) {
  scores[get_local_id(0)] = own.score, places[get_local_id(0)] = own.place;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < get_local_size(0); i++) try_place(&own, places[i], scores[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return own;
}
