// The lines that each pass of fine-passes.h has that takes an axis away.
//
// @shared
// @arg about = ${ABOUT}
// @arg lines = count(src) / length
// @arg dst = output(lines * ${FINE})
// @global lines, ${FINE} / 8
