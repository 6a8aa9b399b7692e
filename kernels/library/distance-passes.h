// The passes that give `distance.dst` of the picture FROM. They go below mask-launch.h.
//
// @shared
// @let physical = 0 [0, 1]
// @let step_x = physical ? pixel_width : 1.0
// @let step_y = pixel_width ? step_x * pixel_height / pixel_width : step_x
// @let step_z = pixel_depth ? step_x * pixel_depth / pixel_width : step_x
#define ZEROS 1
#include "bits-pass.h"
#undef ZEROS
#include "calibrated.h"
// @require step_x > 0 && step_y > 0 && step_z > 0 || physical && !pixel_width "the steps must be above 0"
//
// @pass outer find_outer_zeros
// @arg bits = runs.bits
// @arg before = output(count(bits))
// @arg after = output(count(bits))
// @global rows
// @local up to 32
//
// @pass rows distance_in_row
// @arg bits = runs.bits
// @arg before = outer.before
// @arg after = outer.after
// @arg dst = output(width, height, depth)
// @arg pitch = step_x
// @global GPU ? width : (width + 15) / 16, rows
// @local up to 128, 2
#define AXIS columns
#define SO_FAR rows.dst
#define IS_Z 0
#include "distance-line-passes.h"
#define AXIS distance
#define SO_FAR columns.dst
#define IS_Z 1
#include "distance-line-passes.h"
#include "distance.h"
