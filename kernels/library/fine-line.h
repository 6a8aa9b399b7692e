// The lines that each pass of find-shift's correlate_finely has.
//
// @shared
// @arg shift = coarse.shift
// @arg lines = count(src) / length
// @arg dst = output(lines * ${FINE})
// @global lines, ${FINE}
