// The lines that all passes of a filter have, for the top of a source. With LAYOUT as `grey`, colour is made grey.
//
// @shared
#pragma once
// @param T = sample_type
// @param GPU = is_gpu
#ifdef LAYOUT
#define CHANNEL_COUNT 1
// @require channels <= 4 "the picture must be grey or colour"
#else
#define LAYOUT packed
#define CHANNEL_COUNT channels
#endif
// @param CHANNELS = ${CHANNEL_COUNT}
