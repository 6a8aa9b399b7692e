// The passes of measure-passes.h, and then `measured.values`: for each label from 0, the column of its row that
// `measurement` names. They are WITHOUT_ROW for a label that has none.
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
// @arg rows = count(table)
// @arg measurement = ${SIZE}
// @require VOLUME || pixel_width == pixel_height || measurement != ${CALIBRATED_PERIMETER} "pixels that are not square have no perimeter"
// @arg values = output(objects.room[0] + 1, fill=${WITHOUT_ROW})
// @global max(rows, 1)
// @local up to 64
kernel void take_measurement(global const Object *table, global Real *values, int rows, Measurement measurement) {
  if (get_global_id(0) >= rows) return;
  global const Object *object = table + get_global_id(0);
#define TAKE(name) if (measurement == name) values[object->label] = object->name;
#if LANES == 1
  COLUMNS(TAKE, TAKE, TAKE)
#endif
}
