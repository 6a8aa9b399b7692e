// The passes of lines.h. They filter the picture FROM by the settings radius_x, radius_y and radius_z, whose names
// start with PREFIX, which may be a factor, and give the output `dst` of the pass STAGE. Their includer defines
//   KIND, RESULTS  the FILTER and BLOCK of line.h
//   MID_BYTES      the size of its MID, and LINES_ABREAST its ABREAST on a CPU
//   IS_NARROW      whether the sums of a mean fit 32 bits
//   IS_SMALL       whether its own pass for a small radius does the work
//   IS_WANTED      any further condition
//
// @shared
// Where nothing is weighted, no parameter has that name, so that weights which are given are refused.
#ifndef WEIGHTS
#if IS_WEIGHTED
#define WEIGHTS weights
#else
#define WEIGHTS unused
#endif
#endif
#define ROW_BLOCKS ((width + BLOCK - 1) / BLOCK)
#define FITTING_BLOCKS (ROOM / CHANNELS - 2 * reach) / (2 * BLOCK)
#define TASKS (GPU ? local_width * local_height : 768 / BLOCK)

// @pass ${STAGE}_rows filter_rows
#include "line-pass.h"
// @when !SMALL && ${IS_WANTED}
// @arg src = ${FROM}(${LAYOUT})
// @arg rows = height * depth
// @arg reach = round(${PREFIX}radius_x)
// @arg blocks = (${ROW_BLOCKS} - 1) / ((${ROW_BLOCKS} - 1) / max(1, min(${TASKS} / CHANNELS, ${FITTING_BLOCKS})) + 1) + 1
// @arg stack = !GPU ? 1 : max(1, min(${TASKS} / CHANNELS / blocks, ROOM / CHANNELS / (2 * blocks * BLOCK + 2 * reach)))
// @arg tile = local(TILED ? stack * (blocks * BLOCK + 2 * reach) * CHANNELS : 1)
// @arg done = local(TILED ? stack * blocks * BLOCK * CHANNELS : 1)
// @global ((${ROW_BLOCKS} - 1) / blocks + 1) * local_width, ((rows - 1) / (GPU ? stack : 16) + 1) * local_height
// @local up to GPU ? 128 : 1, 1
// @halo reach, 0, 0
#if IS_WEIGHTED
// @arg ${WEIGHTS} = gaussian(max(${PREFIX}sigma_x, 1e-9), reach)
#endif

// @pass ${STAGE}_slices filter_slices
#include "line-pass.h"
// @when !SMALL && ${IS_WANTED} && depth > 1 && ${PREFIX}radius_z
// @arg sums = ${STAGE}_rows.dst(packed)
// @arg sum_shares = ${STAGE}_rows.dst_shares
// @arg length = width * height * CHANNELS
// @arg count = depth
// @arg reach = round(${PREFIX}radius_z)
// @global (length - 1) / (GPU ? 1 : 16 * ABREAST) + 1, (count + BLOCK - 1) / BLOCK, 1
// @local up to GPU ? 64 : 16, GPU ? 2 : 4
// @halo 0, 0, reach
#if IS_WEIGHTED
// @arg ${WEIGHTS} = gaussian(max(${PREFIX}sigma_z, 1e-9), reach)
#endif

// @pass ${STAGE} filter_columns
#include "line-pass.h"
// @when !SMALL && ${IS_WANTED}
// @arg sums = ${STAGE}_slices.dst(packed)
// @arg sum_shares = ${STAGE}_slices.dst_shares
// @arg src = ${FROM}(${LAYOUT})
// @arg length = width * CHANNELS
// @arg count = height
// @arg reach = round(${PREFIX}radius_y)
// @arg per_sample = 1.0 / (2 * ${PREFIX}radius_x + 1) / (2 * reach + 1) / (depth > 1 ? 2 * ${PREFIX}radius_z + 1 : 1)
// @global (length - 1) / (GPU ? 1 : 16 * ABREAST) + 1, (count + BLOCK - 1) / BLOCK, depth
// @local up to GPU ? 64 : 16, GPU ? 2 : 4
// @halo 0, reach, 0
#if IS_WEIGHTED
// @arg ${WEIGHTS} = gaussian(max(${PREFIX}sigma_y, 1e-9), reach)
#endif

#undef KIND
#undef RESULTS
#undef MID_BYTES
#undef LINES_ABREAST
#undef IS_NARROW
#undef IS_SMALL
#undef IS_WANTED
#undef IS_WEIGHTED

// The builds of a source's other passes have no FILTER, and no use for these kernels.
#if defined(FILTER) || !defined(T)
#include "lines.h"
#endif
