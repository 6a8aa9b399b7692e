// The lines of a pass of `flood`, from the keys START, but for its heights and its rule.
//
// @shared
// @arg even = copy(${START})
// @arg odd = copy(${START})
// @arg calm = output((width + 15) / 16 * ((height + 15) / 16) * depth)
// @arg was_calm = previous(calm)
// @arg changed = output(1)
// @arg diagonals = ${CORNERS}
// @arg pitch = [1, pixel_width ? pixel_height / pixel_width : 1, pixel_depth ? pixel_depth / pixel_width : 1]
// @global (width + 15) / 16, (height + 15) / 16 * depth
// @local up to 8, 4
// @repeat 1000000 while changed
#undef START
