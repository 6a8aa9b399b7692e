// Floods a landscape of heights, in which NaN is a wall. Each voxel keeps the least key that reaches it: the level that
// the water must rise to, and a second number that breaks ties.
#pragma once
#include "voxel.h"

#define UNREACHED ((uint2)(~0u))
// The second number counts the steps since the water last rose.
#define BY_STEPS 0
// It is the voxel where the water came from, plus 1, until the water has to rise.
#define BY_SOURCE 1
// It is that voxel for good, and the level is the square of the distance to it.
#define BY_DISTANCE 2

// The same on every device, since ties of BY_DISTANCE can depend on the order of work.
#define TILE 16
#define RIMMED (TILE + 2)

INLINE uint level_of(float height) {
  return key_of(height + 0.0f);
}

// A key as one number, which sorts alike.
#define WIDE_KEY(level, second) ((ulong)(level) << 32 | (uint)(second))

typedef struct {
  int rule, diagonals, width, height;
  float3 pitch;
} Flood;

// What a neighbour's key offers to the voxel `at`, whose own level is `level`.
INLINE ulong offer_of(ulong key, uint level, int3 at, Flood water) {
  if (key == ULONG_MAX) return key;
  if (water.rule != BY_DISTANCE) return key >> 32 < level ? WIDE_KEY(level, 0) : key + (water.rule == BY_STEPS);
  const int source = (uint)key - 1, row = source / water.width;
  const float3 way = convert_float3((int3)(source % water.width, row % water.height, row / water.height) - at) * water.pitch;
  return WIDE_KEY(level_of(fma(way.x, way.x, fma(way.y, way.y, way.z * way.z))), (uint)key);
}

// The least of a voxel's key and the offers of the 3×3 keys `around`, of which the corners count only with `diagonals`.
// But for distances, the least key makes the least offer.
INLINE ulong least_offer(ulong best, const ulong *around, uint level, int3 at, Flood water) {
  ulong least = ULONG_MAX;
  UNROLL for (int i = 0; i < 9; i++) {
    if (i != 4 && i % 2 == 0 && !water.diagonals) continue;
    const ulong key = around[i / 3 * RIMMED + i % 3];
    if (water.rule != BY_DISTANCE) least = min(least, key);
    else if ((uint)key != (uint)best) best = min(best, offer_of(key, level, at, water));
  }
  return min(best, offer_of(least, level, at, water));
}

#define FOR_EACH_IN_TILE(column, row) \
  for (int row = 0; row < size.y; row++) for (int column = 0; column < size.x; column++)
#define KEY_AT(x, y) ((y + 1) * RIMMED + x + 1)

// Of the tile at `corner` and the voxels around it in its slice. It tells whether the water has reached any.
INLINE bool load_tile(ulong *keys, global const uint2 *before, int3 corner, int2 size, int width, int height) {
  uint common = ~0u;
  for (int y = corner.y - 1; y <= corner.y + size.y; y++) {
    for (int x = corner.x - 1; x <= corner.x + size.x; x++) {
      const uint2 key = (uint)x < width && (uint)y < height ? before[(corner.z * height + y) * width + x] : UNREACHED;
      keys[KEY_AT(x - corner.x, y - corner.y)] = WIDE_KEY(key.x, key.y), common &= key.x & key.y;
    }
  }
  return common != ~0u;
}

// A tile's `calm` has a bit for each part of it that a launch has left as it was. Before the first, none is set.
#define WHOLE_TILE 1
#define LEFT_EDGE 2
#define RIGHT_EDGE 4
#define TOP_EDGE 8
#define BOTTOM_EDGE 16
#define HAS_RUN 32
#define WAS_EVEN 64

// A work-item sweeps its tile forwards and backwards until it is at rest, and visits only what lies beside a change. It
// reads the other tiles as the last launch left them. Launches write to `even` and `odd` in turn, which are alike at the
// end. Unlike an output, they are not cleared in between, so a tile at rest costs nothing.
kernel void flood(global const float *restrict heights, global uint2 *even, global uint2 *odd,
                  global const uchar *was_calm, global uchar *calm, global int *changed, int width, int height, int depth,
                  int rule, int diagonals, float3 pitch) {
  const int tiles_across = (width + TILE - 1) / TILE, tiles_down = (height + TILE - 1) / TILE;
  const int3 tile = (int3)(get_global_id(0), get_global_id(1) % tiles_down, get_global_id(1) / tiles_down);
  if (tile.x >= tiles_across || tile.z >= depth) return;
  const int3 corner = tile * (int3)(TILE, TILE, 1);
  const int2 size = (int2)(min(TILE, width - corner.x), min(TILE, height - corner.y));
  const int first = (corner.z * height + corner.y) * width + corner.x, own = (tile.z * tiles_down + tile.y) * tiles_across + tile.x;
  const bool is_first = !(was_calm[own] & HAS_RUN);
  const int turn = ~was_calm[own] & WAS_EVEN;
  global const uint2 *before = turn ? odd : even;
  global uint2 *after = turn ? even : odd;
  // A bit for each of the three slices from which something new comes.
  int stirring = 0;
  for (int z = max(tile.z - 1, 0); z <= min(tile.z + 1, depth - 1); z++)
    for (int y = max(tile.y - 1, 0); y <= min(tile.y + 1, tiles_down - 1); y++)
      for (int x = max(tile.x - 1, 0); x <= min(tile.x + 1, tiles_across - 1); x++) {
        const int other = (z * tiles_down + y) * tiles_across + x;
        const int facing = WHOLE_TILE | (x < tile.x) * RIGHT_EDGE | (x > tile.x) * LEFT_EDGE | (y < tile.y) * BOTTOM_EDGE |
                           (y > tile.y) * TOP_EDGE;
        stirring |= (other != own && !(was_calm[other] & facing)) << (z - tile.z + 1);
      }
  if (!stirring && !is_first) {
    if (!(was_calm[own] & WHOLE_TILE)) FOR_EACH_IN_TILE(x, y) after[first + y * width + x] = before[first + y * width + x];
    calm[own] = turn | (WAS_EVEN - 1);
    return;
  }

  const Flood water = {rule, diagonals, width, height, pitch};
  ulong keys[RIMMED * RIMMED], beyond[RIMMED * RIMMED];
  // For each row, a bit for each voxel that is no wall, and for each that is due a visit. The latter begin at the rim.
  uint levels[TILE][TILE], open[TILE], due[RIMMED], moved_columns = 0, moved_rows = 0;
  const bool is_wet = load_tile(keys, before, corner, size, width, height);
  for (int y = 0; y < RIMMED; y++) due[y] = !is_wet ? 0 : is_first || y == 1 || y == TILE ? ~0u : 1 | 1 << (TILE - 1);
  for (int y = 0; y < size.y; y++) {
    uint bits = 0;
    for (int x = 0; x < size.x; x++) {
      const float own_height = heights[first + y * width + x];
      levels[y][x] = level_of(own_height), bits |= (uint)!isnan(own_height) << x;
    }
    open[y] = bits;
  }
#define TAKE(best)                                                          \
  if (best != keys[KEY_AT(x, y)]) {                                         \
    const uint beside = 5u << x >> 1, above = 1 << x | diagonals * beside;  \
    due[y] |= above, due[y + 1] |= beside, due[y + 2] |= above;             \
    keys[KEY_AT(x, y)] = best, moved_columns |= 1 << x, moved_rows |= 1 << y; \
  }
  for (int z = corner.z - 1; z <= corner.z + 1; z += 2) {
    if (!(stirring >> (z - corner.z + 1) & 1)) continue;
    if (!load_tile(beyond, before, (int3)(corner.x, corner.y, z), size, width, height)) continue;
    FOR_EACH_IN_TILE(x, y) {
      if (!(open[y] >> x & 1)) continue;
      const int3 at = corner + (int3)(x, y, 0);
      const ulong key = keys[KEY_AT(x, y)];
      const ulong best = diagonals ? least_offer(key, beyond + KEY_AT(x - 1, y - 1), levels[y][x], at, water)
                                   : min(key, offer_of(beyond[KEY_AT(x, y)], levels[y][x], at, water));
      TAKE(best)
    }
  }
  for (int backwards = 0, is_moving = 1; is_moving; backwards ^= 1) {
    is_moving = 0;
    for (int down = 0; down < size.y; down++) {
      const int y = backwards ? size.y - 1 - down : down;
      for (uint ahead = open[y], next; (next = due[y + 1] & ahead);) {
        const int x = 31 - clz(backwards ? next : next & -next);
        ahead &= backwards ? (1u << x) - 1 : ~1u << x, due[y + 1] ^= 1 << x;
        const ulong key = keys[KEY_AT(x, y)];
        const ulong best = least_offer(key, keys + KEY_AT(x - 1, y - 1), levels[y][x], corner + (int3)(x, y, 0), water);
        is_moving |= best != key;
        TAKE(best)
      }
    }
  }
#undef TAKE
  if (moved_rows || !(is_first || was_calm[own] & WHOLE_TILE))
    FOR_EACH_IN_TILE(x, y) after[first + y * width + x] = (uint2)((uint)(keys[KEY_AT(x, y)] >> 32), (uint)keys[KEY_AT(x, y)]);
  calm[own] = turn | HAS_RUN | !moved_rows * WHOLE_TILE | !(moved_columns & 1) * LEFT_EDGE | !(moved_columns >> (TILE - 1)) * RIGHT_EDGE |
              !(moved_rows & 1) * TOP_EDGE | !(moved_rows >> (TILE - 1)) * BOTTOM_EDGE;
  if (moved_rows) *changed = 1;
}

// Water stands `tolerance` deep on every voxel. After a flood BY_SOURCE, it is left only on one voxel of each pit that
// is deeper than that. Where `seeds` are given no pit is wanted, so all stays dry.
kernel void start_in_pits(global const float *heights, global const int *seeds, global uint2 *keys, int width,
                          int height, int depth, float tolerance, int is_seeded) {
  THIS_VOXEL;
  (void)seeds;
  const uint level = max(level_of(heights[i]) + 1, level_of(heights[i] + tolerance));
  keys[i] = is_seeded || isnan(heights[i]) ? UNREACHED : (uint2)(level, i + 1);
}

#define IS_PIT(i) (keys[i].y == (i) + 1 && !isnan(heights[i]))

kernel void count_pits(global const uint2 *keys, global const float *heights, global uint *counts, int width, int rows) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  uint count = 0;
  for (int i = row * width; i < (row + 1) * width; i++) count += IS_PIT(i);
  counts[row] = count;
}

kernel void number_pits(global const uint2 *keys, global const float *heights, global const uint *before,
                        global int *numbers, int width, int rows) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  int number = before[row];
  for (int i = row * width; i < (row + 1) * width; i++) numbers[i] = IS_PIT(i) ? ++number : 0;
}

kernel void start_at_seeds(global const float *heights, global const int *seeds, global uint2 *keys, int width,
                           int height, int depth, int rule) {
  THIS_VOXEL;
  if (seeds[i] <= 0 || isnan(heights[i])) keys[i] = UNREACHED;
  else keys[i] = rule == BY_STEPS ? (uint2)(level_of(heights[i]), 0) : (uint2)(level_of(0), i + 1);
}

// A voxel links to the neighbour that the water reached first, a seed to itself, and a dry voxel to -1.
kernel void link_upstream(global const uint2 *keys, global const int *seeds, global int *links, int width, int height,
                          int depth, int diagonals) {
  THIS_VOXEL;
  int first = keys[i].x == ~0u ? -1 : i;
  ulong least = WIDE_KEY(keys[i].x, keys[i].y);
  // Beyond the border the voxel itself stands in, which is never before the least.
  if (first >= 0 && seeds[i] <= 0) ROLLED for (int dz = z ? -1 : 0; dz <= (z + 1 < depth); dz++) UNROLL for (int k = 0; k < 9; k++) {
    const int dx = k % 3 - 1, dy = k / 3 - 1;
    if (!diagonals && (dx != 0) + (dy != 0) + (dz != 0) != 1) continue;
    const int other = (uint)(x + dx) < width && (uint)(y + dy) < height ? i + (dz * height + dy) * width + dx : i;
    const ulong key = WIDE_KEY(keys[other].x, keys[other].y);
    first = key < least ? other : first, least = min(key, least);
  }
  links[i] = first;
}

kernel void shorten_links(global const int *before, global int *after, global int *changed, int width, int height,
                          int depth) {
  THIS_VOXEL;
  int link = before[i];
  if (link >= 0) UNROLL for (int hop = 0; hop < 7; hop++) link = before[link];
  after[i] = link;
  if (link >= 0 && before[link] != link) *changed = 1;
}

kernel void label_by_links(global const int *links, global const int *seeds, global int *labels, int width, int height,
                           int depth) {
  THIS_VOXEL;
  labels[i] = links[i] < 0 ? 0 : seeds[links[i]];
}
