// The lines that each pass of distance-line-passes.h has.
//
// @shared
#define CELLS (GPU ? length : (length + 15) / 16)
#if IS_Z
// @when depth > 1
// @arg length = width * height
// @arg count = depth
// @arg pitch = step_z
// @local up to 64, 2
#else
// @arg length = width
// @arg count = height
// @arg pitch = step_y
#endif
// @arg src = ${SO_FAR}(packed)
