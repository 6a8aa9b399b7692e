// @title Connected components
// @group Measurement
// @about Labels the connected regions of non-zero pixels 1, 2, 3 and so on, in reading order.
// @sample mask
#include "library/mask-launch.h"
#define FROM input
#include "library/label-passes.h"
