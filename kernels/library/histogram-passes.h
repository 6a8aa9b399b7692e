// The passes that give `range.range` and `count.counts` of the whole input, made grey. The source states BINS above.
//
// @shared
// @axes xyz
// @require channels <= 4 "the picture must be grey or colour"
// @param SCAN_GROUP = local_memory < 8192 ? 32 : 256
// @param LOCAL_BINS = min(GPU ? 4096 : 65536, local_memory / 4 - 1)
// @param T = sample_type
// @param GPU = is_gpu
// @param RUN = GPU ? max(4, 16 / sample_bytes) : 16 [4, 8, 16]
// @arg src = input
// @arg pixels = width * height * depth
//
// @pass range find_range
// @arg range = output(2)
// @global sample_bytes > 2 ? (GPU ? 65536 : 1) : 1
//
// @pass count count_values
// @arg range = range.range
// @arg counts = output(BINS)
// @global local_width * (GPU ? min(1024, pixels / 16384 + 1) : min(64, pixels / BINS / 8 + 1))
// @local up to GPU ? 256 : 1
#include "histogram.h"
