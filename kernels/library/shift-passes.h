// The passes that give how far the picture of calm-passes.h lies from REFERENCE, as `shift.table` and in `shift.steps`.
// What only one of the two shows pulls the first answer aside, so it is worked out again without that.
//
// @shared
// @pass fixed calm_reference
// @arg src = calm.dst
// @arg reference = ${REFERENCE}
// @require width(reference) == width(src) && height(reference) == height(src) && depth(reference) == depth(src) "the reference must have the input's size"
// @arg dst = output(width, height, depth, grey, fill=none)
//
// @pass slopes take_slopes
// @arg src = calm.dst
// @arg fixed = fixed.dst
// @arg steps = [0, 0, 0]
// @arg bits = scale.bits
// @arg fades = 0
// @arg own = output(width * height * depth, fill=none)
// @arg other = output(width * height * depth, fill=none)
#define STAGE own
#define FROM slopes.own
#include "fourier-passes.h"
#define STAGE other
#define FROM slopes.other
#include "fourier-passes.h"
//
// @pass cross cross_spectrum
// @arg own = own.dst
// @arg other = other.dst
// @arg dst = output(width * height * depth, fill=none)
#define STAGE correlation
#define FROM cross.dst
#include "fourier-passes.h"
//
// @pass rows best_in_rows
// @arg correlation = correlation.dst
// @arg best = output(height * depth)
// @global height * depth
// @local up to 32
//
// @pass coarse best_of_rows
// @arg correlation = correlation.dst
// @arg best = rows.best
// @arg steps = output(3)
// @global 1
// @local 1
#define STAGE rough
#define FROM cross.dst
#define ABOUT coarse.steps
#include "fine-passes.h"
//
// @pass shared take_slopes
// @arg src = calm.dst
// @arg fixed = fixed.dst
// @arg steps = rough.steps
// @arg bits = scale.bits
// @arg fades = 1
// @arg own = output(width * height * depth, fill=none)
// @arg other = output(width * height * depth, fill=none)
#define STAGE shared_own
#define FROM shared.own
#include "fourier-passes.h"
#define STAGE shared_other
#define FROM shared.other
#include "fourier-passes.h"
//
// @pass shared_cross cross_spectrum
// @arg own = shared_own.dst
// @arg other = shared_other.dst
// @arg dst = output(width * height * depth, fill=none)
#define STAGE shift
#define FROM shared_cross.dst
#define ABOUT rough.steps
#include "fine-passes.h"
