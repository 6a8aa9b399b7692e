// Convolves with the picture `point.dst` through the Fourier transforms of overlapping tiles, whose sides are powers of
// two. A work-item takes SPAN places of a row. Its passes run where LARGE holds, and give the `tiling` and the
// `response`. `survey.gaps` says if there is NaN.
//
// @shared
#include "fourier.h"

// A real convolution keeps the two parts of complex numbers apart, so each `layer` of them holds two tiles. With gaps
// it holds one, and where its gaps are.
typedef struct {
  int x, y, z, layers, has_gaps;
  int margins[3], counts[3];
} Tiling;

#define SIDES_OF(tiling) (int3)(tiling->x, tiling->y, tiling->z)
#define MARGINS_OF(tiling) (int3)(tiling->margins[0], tiling->margins[1], tiling->margins[2])

INLINE int least_side(int length) {
  return length > 1 ? 1 << (32 - clz(length - 1)) : 1;
}

// The side with the least work, which grows with the tiles' total length and with the logarithm of the side.
INLINE int best_side(int length, int margin) {
  int best = 1;
  float least = INFINITY;
  for (int side = least_side(2 * margin + 1); margin && side <= least_side(length + 2 * margin); side *= 2) {
    const int tiles = (length - 1) / (side - 2 * margin) + 1;
    const float work = (float)tiles * side * (50 - clz(side));
    if (work < least) best = side, least = work;
  }
  return best;
}

// @pass tiling choose_tiling
// @when ${LARGE}
// @arg gaps = survey.gaps
// @arg sides = [width(point.dst), height(point.dst), depth(point.dst)]
// @arg tiling = output(1)
// @global 1
// @local 1
kernel void choose_tiling(global const int *gaps, global Tiling *tiling, int width, int height, int depth, int3 sides) {
  const int3 margins = sides / 2;
  tiling->x = best_side(width, margins.x), tiling->y = best_side(height, margins.y), tiling->z = best_side(depth, margins.z);
  const int3 counts = ((int3)(width, height, depth) - 1) / (SIDES_OF(tiling) - 2 * margins) + 1;
  vstore3(margins, 0, tiling->margins);
  vstore3(counts, 0, tiling->counts);
  tiling->has_gaps = *gaps;
  tiling->layers = (counts.x * counts.y * counts.z + !*gaps) / (*gaps ? 1 : 2);
}

// Opens a kernel whose work-items each take the places from `at` up to `end` of a row, in so many layers.
#define THIS_SPAN(layers)                                                                                  \
  const int row = get_global_id(1), layer = row / (tiling->y * tiling->z);                                 \
  const int3 at = (int3)(SPAN * get_global_id(0), row & (tiling->y - 1), row / tiling->y & (tiling->z - 1)); \
  if (at.x >= tiling->x || layer >= (layers)) return;                                                      \
  const int start = row * tiling->x, end = min(at.x + SPAN, tiling->x)

// Its middle goes to the tile's corner, and what lies before that to the far ends.
//
// @pass spread spread_psf
// @when ${LARGE}
// @arg psf = point.dst
// @arg tiling = tiling.tiling
// @arg sides = [width(psf), height(psf), depth(psf)]
// @arg dst = output(tiling.tiling[0].x * tiling.tiling[0].y * tiling.tiling[0].z)
// @global (tiling.tiling[0].x + SPAN - 1) / SPAN, tiling.tiling[0].y * tiling.tiling[0].z
kernel void spread_psf(global const float *psf, global const Tiling *tiling, global float2 *dst, int3 sides) {
  THIS_SPAN(1);
  for (int x = at.x; x < end; x++) {
    const int3 from = ((int3)(x, at.yz) + (sides - 1) / 2) & (SIDES_OF(tiling) - 1);
    dst[start + x] = (float2)(all(from < sides) ? psf[(from.z * sides.y + from.y) * sides.x + from.x] : 0, 0);
  }
}
#define STAGE response
#define FROM spread.dst
#include "tile-fourier-passes.h"

// The row of `src` that passes through `at` of a tile. `left` is where the tile starts in it, which may be outside.
INLINE global const float *row_in_tile(global const float *src, global const Tiling *tiling, int tile, int3 at, int3 sizes,
                                       int *left) {
  const int row = tile / tiling->counts[0];
  const int3 place = (int3)(tile % tiling->counts[0], row % tiling->counts[1], row / tiling->counts[1]);
  const int3 corner = place * (SIDES_OF(tiling) - 2 * MARGINS_OF(tiling)) - MARGINS_OF(tiling);
  const int3 from = clamp(corner + at, (int3)0, sizes - 1);
  *left = corner.x;
  return src + (from.z * sizes.y + from.y) * sizes.x;
}

// `scale` should bring the values to about 1, or the rounding of one part would drown the other.
INLINE void fill_tiles(global float2 *tiles, global const float *src, float scale, global const Tiling *tiling, int3 sizes) {
  THIS_SPAN(tiling->layers);
  const bool has_gaps = tiling->has_gaps;
  int lefts[2];
  global const float *first = row_in_tile(src, tiling, has_gaps ? layer : 2 * layer, at, sizes, lefts);
  global const float *second = row_in_tile(src, tiling, 2 * layer + 1, at, sizes, lefts + 1);
  for (int x = at.x; x < end; x++) {
    const float2 both = (float2)(first[clamp(lefts[0] + x, 0, sizes.x - 1)], second[clamp(lefts[1] + x, 0, sizes.x - 1)]);
    tiles[start + x] = !has_gaps ? scale * both : isnan(both.x) ? (float2)(0, 1) : (float2)(scale * both.x, 0);
  }
}

// The way back is the same transform, between conjugates. The response to the zero frequency is the psf's sum.
kernel void weigh_tiles(global const float2 *restrict waves, global const float2 *restrict response,
                        global const int *is_mirrored, global const Tiling *tiling, global float2 *restrict dst) {
  THIS_SPAN(tiling->layers);
  const int places = tiling->x * tiling->y * tiling->z;
  const float2 scale = response[0].x > 0 ? (float2)(1, *is_mirrored ? -1 : 1) / response[0].x / places : 0;
  for (int x = at.x; x < end; x++)
    dst[start + x] = conjugate(times(waves[start + x], response[(start & (places - 1)) + x] * scale));
}

// Gives the weighted mean of what is not NaN around so many voxels of a row, from the tiles that have come back.
INLINE void read_means(float *means, int count, global const float2 *tiles, global const Tiling *tiling, int3 voxel) {
  const int3 core = SIDES_OF(tiling) - 2 * MARGINS_OF(tiling), place = voxel / core, at = voxel - place * core;
  const bool has_gaps = tiling->has_gaps;
  int tile = (place.z * tiling->counts[1] + place.y) * tiling->counts[0] + place.x;
  for (int done = 0, x = at.x; done < count; tile++, x = 0) {
    const int3 from = at + MARGINS_OF(tiling);
    const int row = ((has_gaps ? tile : tile / 2) * tiling->z + from.z) * tiling->y + from.y;
    global const float2 *first = tiles + row * tiling->x + tiling->margins[0];
    for (; x < core.x && done < count; x++, done++) {
      const float2 parts = conjugate(first[x]);
      if (has_gaps) means[done] = 1 - parts.y > 1e-5f ? parts.x / (1 - parts.y) : 0;
      else means[done] = tile % 2 ? parts.y : parts.x;
    }
  }
}
