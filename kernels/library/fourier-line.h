// The lines that each pass of fourier-passes.h has.
//
// @shared
// @arg dst = output(width * height * depth)
// @arg lines = width * height * depth / length
// @arg size = 1 << (int)ceil(log(2.0 * length - 0.5) / log(2.0))
// @arg room = output(3 * size * max(1, min(min(lines, GPU ? 512 : 16), (1 << 22) / size)))
// @global count(room) / 3 / size * local_width
// @local up to GPU ? 128 : 1
