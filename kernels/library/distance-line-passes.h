// The passes of distance.h along one further axis: y where IS_Z is 0, else z. They take the squares in SO_FAR.
//
// @shared
// @pass ${AXIS}_wide find_sites
#include "distance-line.h"
// @arg wide_marks = array(2, 0)
// @arg gap = 8 * ceil(sqrt(count / 8.0))
// @arg wide_gap = 0
// @arg marks = output(${CELLS} * ((count + gap - 1) / gap + 1) * (${IS_Z} ? 1 : depth))
// @global ${CELLS}, (count + gap - 1) / gap + 1, (${IS_Z} ? 1 : depth)
//
// @pass ${AXIS}_close find_sites
#include "distance-line.h"
// @arg wide_marks = ${AXIS}_wide.marks
// @arg gap = 8
// @arg wide_gap = 8 * ceil(sqrt(count / 8.0))
// @arg marks = output(${CELLS} * ((count + 7) / 8 + 1) * (${IS_Z} ? 1 : depth))
// @global ${CELLS}, (count + 7) / 8 + 1, (${IS_Z} ? 1 : depth)
//
// @pass ${AXIS} distance_in_band
#include "distance-line.h"
// @arg marks = ${AXIS}_close.marks
// @arg is_last = ${IS_Z} || depth == 1
// @global ${CELLS}, (count + 7) / 8, (${IS_Z} ? 1 : depth)
#undef AXIS
#undef SO_FAR
#undef IS_Z
