// The lines that all passes over a mask of bits have, for the top of a source.
//
// @shared
// @axes xyz
// @param T = sample_type
// @param CHANNELS = channels
// @param GPU = is_gpu
// @param SCAN_GROUP = local_memory < 8192 ? 32 : 256
// @arg rows = height * depth
// @require (width + 31) / 32 * height * depth < 1 << 27 "the picture may have 134,217,727 stretches of 32 pixels"
// @local up to 32, 4
// @round local
