// The passes of measure-passes.h, and then `measured.values`: for each number from 0, the column of its row that
// `measurement` names. They are WITHOUT_ROW for a number that has none.
//
// @shared
#include "measure-passes.h"
// @require LANES == 1 "the picture for intensity must have one channel here: pick it with channel(0)"

#define WORD(name) name,
typedef enum { COLUMNS(WORD, WORD, WORD) } Measurement;
// The number of `perimeter` among the columns of a calibrated plane, since only a binding knows the words.
#define CALIBRATED_PERIMETER 17

// @pass measured take_measurement
// @when true ${PROVIDED}
// @arg table = table.table
// @arg kept = choose.kept
// @arg places = rows.before
// @arg length = count(kept)
// @arg measurement = ${SIZE}
// @require VOLUME || pixel_width == pixel_height || measurement != ${CALIBRATED_PERIMETER} "pixels that are not square have no perimeter"
// @arg values = output(${ROOM} + 1, fill=${WITHOUT_ROW})
// @global max(length, 1)
// @local up to 64
kernel void take_measurement(global const Object *table, global const uint *kept, global const uint *places,
                             global Real *values, int length, Measurement measurement) {
  const int i = get_global_id(0);
  if (i >= length || !kept[i]) return;
  global const Object *object = table + places[i];
#define TAKE(name) if (measurement == name) values[i + 1] = object->name;
#if LANES == 1
  COLUMNS(TAKE, TAKE, TAKE)
#endif
}
