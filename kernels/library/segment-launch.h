// The launch of a pass whose work-items each walk along SEGMENT pixels of a row. A CPU gains nothing from groups of those,
// and builds a kernel for a group of one in half the time.
//
// @shared
// @global (width + 63) / 64, height * depth
// @local up to GPU ? 32 : 1, GPU ? 4 : 1
#define SEGMENT 64

// Opens such a kernel, which has width, height and depth.
#define THIS_SEGMENT                                                               \
  const int left = get_global_id(0) * SEGMENT, right = min(left + SEGMENT, width); \
  const int y = get_global_id(1) % height, z = get_global_id(1) / height;          \
  if (z >= depth) return
