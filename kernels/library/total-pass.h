// The pass STAGE, which gives the `total` of the table COUNTS and, in `before`, its running totals. A total that only
// sizes memory is rounded up by a line `@arg step` below this file, so that the memory serves the next picture too.
//
// @shared
// @pass ${STAGE} add_up
// @when true ${PROVIDED}
// @arg counts = ${COUNTS}
// @arg length = count(counts)
// @arg before = output(max(length, 1))
// @arg step = 1
// @arg total = output(1)
// @global local_width
// @local up to GPU ? SCAN_GROUP : 1
// @require local_width <= SCAN_GROUP
#undef STAGE
#undef COUNTS
