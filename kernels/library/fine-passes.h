// The passes that find the best shift near the steps ABOUT, from the cross spectrum FROM. The last is STAGE, which
// gives it as a `table` and in `steps`.
//
// @shared
// @pass ${STAGE}_x correlate_finely
// @arg src = ${FROM}
// @arg length = width
// @arg axis = 0
#include "fine-line.h"
// @pass ${STAGE}_y correlate_finely
// @arg src = ${STAGE}_x.dst
// @arg length = height
// @arg axis = 1
#include "fine-line.h"
// @pass ${STAGE}_z correlate_finely
// @arg src = ${STAGE}_y.dst
// @arg length = depth
// @arg axis = 2
// @when depth > 1
#include "fine-line.h"
//
// @pass ${STAGE} tell_shift
// @arg correlation = ${STAGE}_z.dst
// @arg about = ${ABOUT}
// @arg table = output(1)
// @arg steps = output(3)
// @global 1
// @local 1
#undef STAGE
#undef FROM
#undef ABOUT
