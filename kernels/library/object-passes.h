// The passes that give `objects.labels`: the input's own labels where the setting `objects` says or survey-passes.h finds that
// it has some, and else its connected regions. They come first, below mask-launch.h.
//
// Tables are indexed by `renumbered.numbers`, of which none is above ROOM. Those are the labels, unless that would leave
// most rows empty. A kernel with the parameters `names` and `is_renumbered` turns a number back with LABEL_OF.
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
#include "survey-passes.h"

// No pass is left out by what the picture shows: an export, and each slice of a stack, must have the same ones.
#define PROVIDED && objects != LABELS
#define FROM input
#include "label-passes.h"
#undef PROVIDED

// @pass objects take_objects
// @arg src = input(grey)
// @arg regions = label.labels
// @arg is_labels = verdict.is_labels[0]
// @arg labels = output(width, height, depth, fill=none)
// @arg room = output(2)
// @arg greatest = is_labels ? largest.label[1] : roundup(count.total[0], ${LABELS_STEP})
// @arg is_sparse = is_labels && greatest > max(65536, width * height * depth / 16)
// @global width, height * depth
kernel void take_objects(global const T *restrict src, global const int *restrict regions, global int *restrict labels,
                         global int *restrict room, int width, int rows, int is_labels, int greatest, int is_sparse) {
  if (get_global_id(0) >= width || get_global_id(1) >= rows) return;
  const size_t i = get_global_id(1) * width + get_global_id(0);
  labels[i] = is_labels ? as_label(src[i]) : regions[i];
  if (i == 0) room[0] = greatest, room[1] = is_sparse;
}

#define IS_RENUMBERED objects.room[1]
#define PROVIDED && objects != REGIONS && sample_bytes > 2
#define NAMED objects.labels
#define NAMED_TYPE int
#define NUMBERS numbers
#include "renumber-passes.h"
#undef PROVIDED

#define ROOM (objects.room[1] ? count(names.names) : objects.room[0])
#define LABEL_OF(number) (is_renumbered ? names[number] : (number))
