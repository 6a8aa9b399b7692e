// The lines that each pass of fourier-passes.h has. Its numbers are fourier.h's AT_ONCE and ROOM.
//
// @shared
// @arg dst = output(count(src), fill=none)
// @arg lines = count(src) / length
// @arg size = length & length - 1 ? 1 << (int)ceil(log(2.0 * length - 0.5) / log(2.0)) : length
// @arg room = output((GPU ? 3 : 12) * size * max(1, GPU ? min(min(lines, 512), (1 << 22) / size) : min(min((lines + 7) / 8, 32), (1 << 20) / size)))
// @global count(room) / (GPU ? 3 : 12) / size * local_width
// @local up to GPU ? min(max(size / 4, 32), 256) : 1
