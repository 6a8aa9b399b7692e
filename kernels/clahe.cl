// @title CLAHE
// @group Point and colour
// @about Brings out local contrast: equalises the histogram around each pixel, up to a limit that holds noise down.
//
// Each tile has a curve, and a pixel blends those of the tiles around it. No bin may hold more than `clip_limit` of a
// tile's pixels, and 0 is no limit. `size` is a tile's side, where 0 is an eighth of the picture's.
//
// @let size = 0 [0..max(width, height)]
// @let clip_limit = 0.01 [0.0..0.1]
// @let bins = 256
// @let physical = 0 [0, 1]
// @let size_x = max(1, !size ? width / 8 : physical && pixel_width ? round(size / pixel_width) : size)
// @let size_y = max(1, !size ? height / 8 : physical && pixel_height ? round(size / pixel_height) : size)
// @let size_z = max(1, !size ? depth / 8 : physical && pixel_depth ? round(size / pixel_depth) : size)
#define LAYOUT grey
#include "library/calibrated.h"
#include "library/filter-launch.h"
// @require size >= 0 && min(min(size_x, size_y), size_z) >= 1 "a tile's size must be at least a pixel"
// @require clip_limit >= 0 && clip_limit <= 1 "clip_limit must be from 0 to 1"
// @require bins >= 2 && bins <= 4096 && bins == (int)bins "bins must be a whole number from 2 to 4096"
// @axes xyz
// @arg width = width
// @arg height = height
// @arg depth = depth
// @arg tile = [min((int)size_x, width), min((int)size_y, height), min((int)size_z, depth)]
// @global GPU ? 32 : 1, height * depth
// @local up to GPU ? 32 : 1, 4
// @round local
#include "library/order.h"

// Values are first stretched over 14 bits, as scikit-image does, and the curves give as many.
#define BRIGHTEST 16383
#define NO_BIN 65535

// Opens a kernel whose work-items share out a row.
#define THIS_ROW \
  const int row = get_global_id(1); \
  if (row >= height * depth) return; \
  const size_t start = (size_t)row * width
#define FOR_EACH_IN_ROW(x) for (int x = get_global_id(0); x < width; x += GPU ? get_global_size(0) : 1)

// range[0] is inverted, so that both start at 0 and only grow.
INLINE void widen(global uint *range, float least, float greatest) {
  atomic_max(&range[0], ~key_of(least));
  atomic_max(&range[1], key_of(greatest));
}

// @pass range find_extremes
// @arg src = input(grey)
// @arg range = output(2)
// @global GPU ? 32 : 1, height * depth
kernel void find_extremes(global const T *src, global uint *range, int width, int height, int depth) {
  THIS_ROW;
  T least = GREATEST_SAMPLE, greatest = LEAST_SAMPLE;
  FOR_EACH_IN_ROW(x) {
    const T value = src[start + x];
    if (FLOATING && !isfinite((float)value)) continue;
    least = value < least ? value : least, greatest = value > greatest ? value : greatest;
  }
  widen(range, least, greatest);
}

// @pass bin find_bins
// @arg src = input(grey)
// @arg range = range.range
// @arg binned = output(width, height, depth)
// @arg per_level = 1.0 / (1 + (${BRIGHTEST} + 1) / (int)bins)
kernel void find_bins(global const T *restrict src, global const uint *range, global ushort *restrict binned, int width,
                      int height, int depth, float per_level) {
  THIS_ROW;
  const Real least = value_of(~range[0]), span = value_of(range[1]) - least;
  FOR_EACH_IN_ROW(x) {
    const Real share = ((float)src[start + x] - least) / span;
    const float level = (int)(share * BRIGHTEST + 0.5f);
    binned[start + x] = share >= 0 && share <= 1 ? (int)((level + 0.5f) * per_level) : NO_BIN;
  }
}

INLINE int3 tiles_in(int width, int height, int depth, int3 tile) {
  return ((int3)(width, height, depth) + tile - 1) / tile;
}

// Cuts the bins down to the limit, and deals what is cut off to the others: evenly, and the rest at even steps.
INLINE void clip(local int *counts, int bins, int limit) {
  int excess = 0, open = 0;
  for (int bin = 0; bin < bins; bin++) excess += max(counts[bin] - limit, 0);
  const int each = excess / bins;
  for (int bin = 0; bin < bins; bin++) {
    const int kept = min(counts[bin], limit);
    counts[bin] = kept + each < limit - each ? kept + each : limit;
    excess -= counts[bin] - kept, open += counts[bin] < limit;
  }
  for (int first = 0; excess > 0 && open > 0; first = (first + 1) % bins) {
    const int step = max(1, open / excess);
    for (int bin = first; bin < bins; bin += step)
      if (counts[bin] < limit) excess--, open -= ++counts[bin] == limit;
  }
}

// A group takes a tile. One that reaches beyond the picture finds that mirrored there.
//
// @pass curves make_curves
// @arg binned = bin.binned
// @arg tiles = ((width - 1) / (int)size_x + 1) * ((height - 1) / (int)size_y + 1) * ((depth - 1) / (int)size_z + 1)
// @arg curves = output(tiles * bins)
// @arg counts = local(bins)
// @require tiles * bins <= 1 << 28 "the tiles may have 268,435,456 bins together, so size must be greater"
// @global tiles * local_width
// @local up to GPU ? 256 : 1
kernel void make_curves(global const ushort *restrict binned, global ushort *restrict curves, local int *counts,
                        int width, int height, int depth, int3 tile, int tiles, int bins, Real clip_limit) {
  const int item = get_local_id(0), items = get_local_size(0), own = get_group_id(0);
  const int3 grid = tiles_in(width, height, depth, tile);
  const int3 corner = (int3)(own % grid.x, own / grid.x % grid.y, own / grid.x / grid.y) * tile;
  for (int bin = item; bin < bins; bin += items) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#define MIRRORED(place, side) min(place, 2 * (side - 1) - (place))
  for (int line = 0; line < tile.y * tile.z; line++) {
    const int y = MIRRORED(corner.y + line % tile.y, height), z = MIRRORED(corner.z + line / tile.y, depth);
    for (int x = corner.x + item; x < corner.x + tile.x; x += items) {
      const int bin = binned[(size_t)(z * height + y) * width + MIRRORED(x, width)];
      if (bin == NO_BIN) continue;
      if (items == 1) counts[bin]++;
      else atomic_inc(&counts[bin]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item != 0 || own >= tiles) return;
  int pixels = 0, so_far = 0;
  for (int bin = 0; bin < bins; bin++) pixels += counts[bin];
  if (clip_limit > 0) clip(counts, bins, max((int)(clip_limit * pixels), 1));
  // A tile of nothing but NaN changes no contrast.
  const Real step = (Real)BRIGHTEST / (pixels ? pixels : bins);
  for (int bin = 0; bin < bins; bin++) {
    so_far += pixels ? counts[bin] : 1;
    curves[own * bins + bin] = min(so_far * step, (Real)BRIGHTEST);
  }
}

// Along one axis: the tiles whose middles lie on either side of a pixel, and the share of the second.
typedef struct {
  int first, second;
  float share;
} Between;

INLINE Between between(int pixel, int side, int tiles) {
  const float place = max(pixel + side / 2 - side, 0) * (1.0f / side);
  const int first = min((int)place, tiles - 1);
  const Between found = {first, min(first + 1, tiles - 1), place - first};
  return found;
}

// @pass blend blend_curves
// @arg binned = bin.binned
// @arg curves = curves.curves
// @arg blended = output(width, height, depth)
// @arg range = output(2)
kernel void blend_curves(global const ushort *restrict binned, global const ushort *restrict curves,
                         global float *restrict blended, global uint *range, int width, int height, int depth, int3 tile,
                         int bins) {
  THIS_ROW;
  const int3 grid = tiles_in(width, height, depth, tile);
  const Between down = between(row % height, tile.y, grid.y), deep = between(row / height, tile.z, grid.z);
  float least = INFINITY, greatest = -INFINITY;
  FOR_EACH_IN_ROW(x) {
    const int bin = binned[start + x];
    const Between across = between(x, tile.x, grid.x);
    float value = NAN;
    if (bin != NO_BIN) {
#define IN_ROW(y, z) mix((float)CURVE(across.first, y, z), (float)CURVE(across.second, y, z), across.share)
#define IN_SLICE(z) mix(IN_ROW(down.first, z), IN_ROW(down.second, z), down.share)
#define CURVE(tx, ty, tz) curves[((tz * grid.y + ty) * grid.x + tx) * bins + bin]
      value = IN_SLICE(deep.first);
      if (deep.share > 0) value = mix(value, IN_SLICE(deep.second), deep.share);
      least = value < least ? value : least, greatest = value > greatest ? value : greatest;
    }
    blended[start + x] = value;
  }
  widen(range, least, greatest);
}

// @pass stretch stretch_to_white
// @arg src = input(grey)
// @arg blended = blend.blended
// @arg range = blend.range
// @arg dst = output(width, height, depth)
// @arg full_scale = white
kernel void stretch_to_white(global const T *restrict src, global const float *restrict blended,
                             global const uint *range, global T *restrict dst, int width, int height, int depth,
                             float full_scale) {
  THIS_ROW;
  const float least = value_of(~range[0]), span = value_of(range[1]) - least;
  // What has no bin stays as it is, and so does a picture without contrast.
  FOR_EACH_IN_ROW(x) {
    const float share = (blended[start + x] - least) / span;
    dst[start + x] = share >= 0 ? to_sample(share * full_scale) : src[start + x];
  }
}
