// The passes that give `verdict.is_labels`, by the setting `objects`: whether the input has labels, and is no mask or masked
// picture. With EXPECTS_LABELS as 1, any whole values but a mask's are labels. They go below largest-pass.h.
//
// @shared
#include "pieces.h"

// In labels, most neighbours are level, and each value is one patch with a few upper left corners.
typedef struct {
  uint values, fractions, level, steps, corners, pieces;
} Signs;

#define IS_MASK_VALUE(label) ((label) == 1 || (label) == UCHAR_MAX || (label) == USHRT_MAX || (label) == INT_MAX)

// The 13 neighbours that come before a voxel, of which the last 4 are those in its plane.
#define FOR_EACH_EARLIER(k) ROLLED for (int k = 12; k >= (z ? 0 : 9); k--)

// How far back in memory such a neighbour lies, or 0 beyond the border.
INLINE int back_to(int k, int x, int y, int width, int height) {
  const int dx = k % 3 - 1, dy = k / 3 % 3 - 1, dz = k / 9 - 1;
  return x + dx < 0 || x + dx == width || y + dy < 0 || y + dy == height ? 0 : -((dz * height + dy) * width + dx);
}

// Great values share the places in `seen`, whose number is then a prime.
//
// @pass survey look_for_labels
// @arg src = input(grey)
// @arg signs = output(1)
// @arg largest = largest.label
// @arg is_wanted = objects == AUTOMATIC && channels == 1
// @arg seen = output(is_wanted ? min(largest.label[1] + 1, 4194301) : 1)
// @arg places = count(seen)
#include "segment-launch.h"
kernel void look_for_labels(global const T *src, global const int *largest, global Signs *signs, global uint *seen,
                            int width, int height, int depth, int places, int is_wanted) {
  THIS_SEGMENT;
  if (!is_wanted || (EXPECTS_LABELS && !FLOATING && !IS_MASK_VALUE(*largest))) return;
  Signs own = {0};
  for (int x = left; x < right; x++) {
    global const T *at = src + get_global_id(1) * width + x;
    if (!(*at > 0)) continue;
    const long whole = convert_long_sat(*at);
    own.fractions |= *at != (T)whole;
    if ((x || (width == 1 && y)) && as_label(at[-1])) own.level += at[-1] == *at, own.steps += at[-1] != *at;
    bool is_corner = true;
    FOR_EACH_EARLIER(k) {
      const int back = back_to(k, x, y, width, height);
      is_corner = !back || at[-back] != *at;
      if (!is_corner) break;
    }
    if (is_corner) own.corners++, own.values += !atomic_or(&seen[whole % places], 1);
  }
  if (own.values) atomic_add(&signs->values, own.values);
  if (own.fractions) atomic_or(&signs->fractions, 1);
  if (own.level) atomic_add(&signs->level, own.level);
  if (own.steps) atomic_add(&signs->steps, own.steps);
  if (own.corners) atomic_add(&signs->corners, own.corners);
}

// A ragged patch has any number of corners, so there the connected pieces of one value are counted. That is spared for
// integers of 32 bits, and those of 64 that come as doubles: labels are stored so, and a masked picture hardly ever.
#define MAY_BE_RAGGED objects == AUTOMATIC && channels == 1 && sample_bytes < (is_float ? 8 : 4)
#define IS_RAGGED survey.signs[0].values > 1 && survey.signs[0].level > survey.signs[0].steps && survey.signs[0].corners > 16 * survey.signs[0].values

// @pass patches join_equal
// @when !${EXPECTS_LABELS} && ${MAY_BE_RAGGED}
// @arg is_ragged = ${IS_RAGGED}
// @arg src = input(grey)
// @arg links = output(is_ragged ? roundup(width * height * depth + 1, 16) : 1)
#include "segment-launch.h"
kernel void join_equal(global const T *src, global uint *links, int width, int height, int depth, int is_ragged) {
  THIS_SEGMENT;
  if (!is_ragged) return;
  for (int x = left, i = get_global_id(1) * width + left; x < right; x++, i++) {
    if (!(src[i] > 0)) continue;
    const bool is_within_run = x && src[i - 1] == src[i];
    FOR_EACH_EARLIER(k) {
      const int other = i - back_to(k, x, y, width, height);
      // Of the other rows, only a run that starts ahead is not yet joined to this one.
      const bool is_new = !is_within_run || k == 12 || (k % 3 == 2 && src[other - 1] != src[i]);
      if (other != i && src[other] == src[i] && is_new) join_voxels(links, width * height * depth, i, other);
    }
  }
}

// @pass pieces count_pieces
// @when !${EXPECTS_LABELS} && ${MAY_BE_RAGGED}
// @arg is_ragged = ${IS_RAGGED}
// @arg src = input(grey)
// @arg links = patches.links
// @arg signs = copy(survey.signs)
#include "segment-launch.h"
kernel void count_pieces(global const T *src, global const uint *links, global Signs *signs, int width, int height,
                         int depth, int is_ragged) {
  THIS_SEGMENT;
  if (!is_ragged) return;
  int own = 0;
  for (int x = left, i = get_global_id(1) * width + left; x < right; x++, i++)
    own += src[i] > 0 && is_first_of_set(links, width * height * depth, i);
  if (own) atomic_add(&signs->pieces, own);
}

INLINE bool shows_labels(Signs signs, int largest) {
  const bool is_wide = BITS(T) >= 32;
  if (signs.fractions) return false;
  if (signs.values <= 1) return !IS_MASK_VALUE(largest) && (EXPECTS_LABELS || (is_wide && !FLOATING));
  if (EXPECTS_LABELS) return true;
  if (signs.level > signs.steps) return signs.pieces <= 8L * signs.values;
  // Objects of a few pixels.
  if (is_wide && signs.steps) return signs.corners <= 2L * signs.values && 4L * signs.level >= signs.steps;
  return !signs.steps && signs.corners == signs.values;
}

// @pass verdict weigh_signs
// @arg signs = pieces.signs
// @arg largest = largest.label
// @arg is_labels = output(1)
// @arg is_stated = objects == LABELS
// @arg is_wanted = objects == AUTOMATIC && channels == 1
// @global 1
// @local 1
kernel void weigh_signs(global const Signs *signs, global const int *largest, global int *is_labels, int is_stated,
                        int is_wanted) {
  *is_labels = is_stated || (is_wanted && shows_labels(*signs, *largest));
}
