// The passes that give `objects.labels`, and in `objects.room` a number that none is above: the input's own labels where the
// setting `objects` says or finds that it has some, and else its connected regions. They come first, below mask-launch.h.
// With EXPECTS_LABELS as 1, only colour and a mask of bytes are found to have none.
//
// @shared
// @param AUTOMATIC = 0
// @param LABELS = 1
// @param REGIONS = 2
// @let objects = AUTOMATIC [AUTOMATIC, LABELS, REGIONS]
// @require objects >= AUTOMATIC && objects <= REGIONS "objects must be AUTOMATIC, LABELS or REGIONS"
// @require objects != LABELS || channels == 1 "a label picture must be grey"
#include "connectivity.h"
#include "largest-pass.h"

#if EXPECTS_LABELS
#define IS_IN_DOUBT (channels > 1 || sample_bytes == 1)
#define SHOWS_LABELS (survey.signs[0].values > 1 || largest.label[0] != 1 && largest.label[0] != 255)
#define PROVIDED && (objects == REGIONS || objects == AUTOMATIC && (channels > 1 || sample_bytes == 1))
#else
#define IS_IN_DOUBT true
#define SHOWS_LABELS (survey.signs[0].values > 1 && !survey.signs[0].fractions && survey.signs[0].level > survey.signs[0].steps && survey.signs[0].corners <= 16 * survey.signs[0].values)
#define PROVIDED && objects != LABELS
#endif

// In labels, most neighbours are level, and each value is one patch with a few upper left corners.
typedef struct {
  uint values, fractions, level, steps, corners;
} Signs;

// @pass survey look_for_labels
// @when objects == AUTOMATIC && channels == 1 && ${IS_IN_DOUBT}
// @arg src = input(grey)
// @arg is_wanted = largest.label[1] <= ${MOST_LABELS}
// @arg signs = output(1)
// @arg seen = output(is_wanted ? largest.label[1] + 1 : 1)
#include "segment-launch.h"
kernel void look_for_labels(global const T *src, global Signs *signs, global uint *seen, int width, int height,
                            int depth, int is_wanted) {
  const int left = get_global_id(0) * SEGMENT, y = get_global_id(1) % height, z = get_global_id(1) / height;
  if (!is_wanted || z >= depth) return;
  Signs own = {0};
  for (int x = left; x < min(left + SEGMENT, width); x++) {
    global const T *at = src + get_global_id(1) * width + x;
    if (*at == 0 || IS_NAN_SAMPLE(*at)) continue;
    own.fractions |= *at != (T)as_label(*at);
    if (x && as_label(at[-1])) own.level += at[-1] == *at, own.steps += at[-1] != *at;
    // It is one if no neighbour that comes before it is equal: there are 4 in a plane, and 13 in a volume.
    bool is_corner = true;
    ROLLED for (int k = 12; is_corner && k >= (z ? 0 : 9); k--) {
      const int dx = k % 3 - 1, dy = k / 3 % 3 - 1, dz = k / 9 - 1;
      is_corner = x + dx < 0 || x + dx == width || y + dy < 0 || y + dy == height || at[(dz * height + dy) * width + dx] != *at;
    }
    if (is_corner) own.corners++, own.values += !atomic_or(&seen[as_label(*at)], 1);
  }
  if (own.values) atomic_add(&signs->values, own.values);
  if (own.fractions) atomic_or(&signs->fractions, 1);
  if (own.level) atomic_add(&signs->level, own.level);
  if (own.steps) atomic_add(&signs->steps, own.steps);
  if (own.corners) atomic_add(&signs->corners, own.corners);
}

#define FROM input
#include "label-passes.h"
#undef PROVIDED

// @pass objects take_objects
// @arg src = input(grey)
// @arg regions = label.labels
// @arg is_labels = objects == LABELS || objects == AUTOMATIC && channels == 1 && (!${IS_IN_DOUBT} || ${SHOWS_LABELS})
// @require !is_labels || largest.label[1] <= ${MOST_LABELS} "a label may be at most 16,777,216"
// @arg greatest = is_labels ? largest.label[1] : roundup(count.total[0], ${LABELS_STEP})
// @arg labels = output(width, height, depth, fill=none)
// @arg room = output(1)
// @global width, height * depth
kernel void take_objects(global const T *restrict src, global const int *restrict regions, global int *restrict labels,
                         global int *restrict room, int width, int rows, int is_labels, int greatest) {
  if (get_global_id(0) >= width || get_global_id(1) >= rows) return;
  const size_t i = get_global_id(1) * width + get_global_id(0);
  labels[i] = is_labels ? as_label(src[i]) : regions[i];
  if (i == 0) *room = greatest;
}
