// The lines of a pass that carries each sample's `counts`, `values` and `squares` from one picture to the next.
//
// @shared
// @arg dst = output(rescaled)
// @arg last_counts = previous(counts)
// @arg last_values = previous(values)
// @arg last_squares = previous(squares)
// @arg samples = count(src)
// @global samples
// @local up to 256
// @halo 0
