// How a kernel of strip.h is built and launched over its input. The source states RADIUS, and may restate any of these.
//
// @shared
// @param T = sample_type
// @param CHANNELS = channels
// @param GPU = is_gpu
// @param RUN = !GPU ? 16 : RADIUS > 2 || width * CHANNELS % 16 ? 4 : max(4, 16 / sample_bytes) [4, 8, 16]
// @param ROWS = RADIUS > 8 ? 64 : RADIUS > 2 ? 32 : 8 [4, 8, 16, 32, 64, 128]
// @param ALIGNED = GPU && width * CHANNELS % RUN == 0
// @global (width * CHANNELS + RUN - 1) / RUN, (height + ROWS - 1) / ROWS
// @local up to 32, 4
// @round local
