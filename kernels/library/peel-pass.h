// The lines that each pass of the skeleton's `peel_rows` has.
//
// @shared
// @when depth > 1
// @arg marks = mark.marks
// @arg dst = output(count(runs.bits))
// @global height * depth
// @local up to 32
