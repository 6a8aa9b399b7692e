// The lines that both passes of hull-passes.h have.
//
// @shared
// @when HULLS ${PROVIDED}
// @arg tallies = tally.tallies
// @arg heights = choose.heights
// @arg first_rows = boxes.before
// @arg voxels = spread.reaches
// @arg reaches = output(2 * boxes.total[0])
// @arg length = count(tallies)
// @global max(count(voxels), 1)
// @local up to GPU ? 64 : 1
