// The launch of a pass whose work-items each walk along SEGMENT pixels of a row. A CPU gains nothing from groups of those,
// and builds a kernel for a group of one in half the time.
//
// @shared
// @global (width + 63) / 64, height * depth
// @local up to GPU ? 32 : 1, GPU ? 4 : 1
#define SEGMENT 64
