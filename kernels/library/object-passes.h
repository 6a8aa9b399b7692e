// The passes that give `objects.labels`: the input's own labels where the setting `objects` says or finds that it has
// some, and else its connected regions. They go below mask-launch.h.
//
// @shared
#define FROM input
#include "label-passes.h"
#include "largest-pass.h"
// @require objects != LABELS || channels == 1 "a label picture must be grey"

#define MAY_BE_LABELS (objects == AUTOMATIC && channels == 1 && largest.label[0] <= 1 << 24)
#define IS_LABELS (objects == LABELS || survey.signs[0].values > 1 && !survey.signs[0].fractions && survey.signs[0].level > survey.signs[0].steps && survey.signs[0].corners <= 16 * survey.signs[0].values)

// In labels, most neighbours are level, and each value is one patch with a few upper left corners.
typedef struct {
  uint values, fractions, level, steps, corners;
} Signs;

// @pass survey look_for_labels
// @arg src = input(grey)
// @arg is_wanted = ${MAY_BE_LABELS}
// @arg signs = output(1)
// @arg seen = output(is_wanted ? largest.label[0] + 1 : 1)
// @global (width + 63) / 64, height * depth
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
    bool is_corner = !(x && at[-1] == *at) && !(z && at[-width * height] == *at);
    for (int dx = -(x > 0); y && dx <= (x < width - 1); dx++) is_corner &= at[dx - width] != *at;
    if (is_corner) own.corners++, own.values += !atomic_or(&seen[as_label(*at)], 1);
  }
  if (own.values) atomic_add(&signs->values, own.values);
  if (own.fractions) atomic_or(&signs->fractions, 1);
  if (own.level) atomic_add(&signs->level, own.level);
  if (own.steps) atomic_add(&signs->steps, own.steps);
  if (own.corners) atomic_add(&signs->corners, own.corners);
}

// @pass objects take_objects
// @arg src = input(grey)
// @arg regions = label.labels
// @arg is_labels = ${IS_LABELS}
// @require !is_labels || largest.label[0] <= ${MOST_LABELS} "a label may be at most 16,777,216"
// @arg greatest = is_labels ? largest.label[0] : count.total[0]
// @arg labels = output(width, height, depth)
// @arg total = output(1)
// @global width, height * depth
kernel void take_objects(global const T *src, global const int *regions, global int *labels, global int *total,
                         int width, int rows, int is_labels, int greatest) {
  if (get_global_id(0) >= width || get_global_id(1) >= rows) return;
  const size_t i = get_global_id(1) * width + get_global_id(0);
  labels[i] = is_labels ? as_label(src[i]) : regions[i];
  if (i == 0) *total = greatest;
}
