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

INLINE bool is_before(uint2 a, uint2 b) {
  return a.x < b.x || (a.x == b.x && a.y < b.y);
}

// Within `flood` a key is one number, which sorts alike.
#define WALL (~0u)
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

// Of the tile at `corner` and the voxels around it in its slice.
INLINE void load_tile(ulong *keys, global const uint2 *before, int3 corner, int2 size, int width, int height) {
  for (int y = corner.y - 1; y <= corner.y + size.y; y++) {
    for (int x = corner.x - 1; x <= corner.x + size.x; x++) {
      const uint2 key = (uint)x < width && (uint)y < height ? before[(corner.z * height + y) * width + x] : UNREACHED;
      keys[KEY_AT(x - corner.x, y - corner.y)] = WIDE_KEY(key.x, key.y);
    }
  }
}

// A work-item sweeps its tile forwards and backwards until it is at rest. It reads the other tiles as the last launch
// left them, and has nothing to do where all of those around it were `calm` then.
kernel void flood(global const float *restrict heights, global const uint2 *restrict before, global uint2 *restrict after,
                  global const uchar *was_calm, global uchar *calm, global int *changed, int width, int height, int depth,
                  int rule, int diagonals, float3 pitch) {
  const int tiles_across = (width + TILE - 1) / TILE, tiles_down = (height + TILE - 1) / TILE;
  const int3 tile = (int3)(get_global_id(0), get_global_id(1) % tiles_down, get_global_id(1) / tiles_down);
  if (tile.x >= tiles_across || tile.z >= depth) return;
  const int3 corner = tile * (int3)(TILE, TILE, 1);
  const int2 size = (int2)(min(TILE, width - corner.x), min(TILE, height - corner.y));
  const int first = (corner.z * height + corner.y) * width + corner.x, own = (tile.z * tiles_down + tile.y) * tiles_across + tile.x;
  bool is_stirred = false, has_changed = false;
  for (int z = max(tile.z - 1, 0); z <= min(tile.z + 1, depth - 1); z++)
    for (int y = max(tile.y - 1, 0); y <= min(tile.y + 1, tiles_down - 1); y++)
      for (int x = max(tile.x - 1, 0); x <= min(tile.x + 1, tiles_across - 1); x++)
        is_stirred |= !was_calm[(z * tiles_down + y) * tiles_across + x];
  if (!is_stirred) {
    FOR_EACH_IN_TILE(x, y) after[first + y * width + x] = before[first + y * width + x];
    calm[own] = true;
    return;
  }

  const Flood water = {rule, diagonals, width, height, pitch};
  ulong keys[RIMMED * RIMMED], beyond[RIMMED * RIMMED];
  uint levels[TILE][TILE];
  load_tile(keys, before, corner, size, width, height);
  FOR_EACH_IN_TILE(x, y) {
    const float own_height = heights[first + y * width + x];
    levels[y][x] = isnan(own_height) ? WALL : level_of(own_height);
  }
  for (int z = corner.z - 1; z <= corner.z + 1; z += 2) {
    if (z < 0 || z >= depth) continue;
    load_tile(beyond, before, (int3)(corner.x, corner.y, z), size, width, height);
    FOR_EACH_IN_TILE(x, y) {
      if (levels[y][x] == WALL) continue;
      const int3 at = corner + (int3)(x, y, 0);
      const ulong key = keys[KEY_AT(x, y)];
      const ulong best = diagonals ? least_offer(key, beyond + KEY_AT(x - 1, y - 1), levels[y][x], at, water)
                                   : min(key, offer_of(beyond[KEY_AT(x, y)], levels[y][x], at, water));
      keys[KEY_AT(x, y)] = best, has_changed |= best != key;
    }
  }
  for (int backwards = 0, is_moving = 1; is_moving; backwards ^= 1) {
    is_moving = 0;
    FOR_EACH_IN_TILE(across, down) {
      const int x = backwards ? size.x - 1 - across : across, y = backwards ? size.y - 1 - down : down;
      if (levels[y][x] == WALL) continue;
      const ulong key = keys[KEY_AT(x, y)];
      const ulong best = least_offer(key, keys + KEY_AT(x - 1, y - 1), levels[y][x], corner + (int3)(x, y, 0), water);
      keys[KEY_AT(x, y)] = best, is_moving |= best != key;
    }
    has_changed |= is_moving;
  }
  FOR_EACH_IN_TILE(x, y) after[first + y * width + x] = (uint2)((uint)(keys[KEY_AT(x, y)] >> 32), (uint)keys[KEY_AT(x, y)]);
  calm[own] = !has_changed;
  if (has_changed) atomic_or(changed, 1);
}

// Water stands `excess` deep on every voxel. After a flood BY_SOURCE, it is left only on one voxel of each pit that
// is deeper than that. Where `seeds` are given no pit is wanted, so all stays dry.
kernel void start_in_pits(global const float *heights, global const int *seeds, global uint2 *keys, int width,
                          int height, int depth, float excess, int is_seeded) {
  THIS_VOXEL;
  const uint level = max(level_of(heights[i]) + 1, level_of(heights[i] + excess));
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
  int first = i;
  if (seeds[i] <= 0) FOR_EACH_NEIGHBOUR(diagonals) if (is_before(keys[NEIGHBOUR], keys[first])) first = NEIGHBOUR;
  links[i] = keys[i].x == ~0u ? -1 : first;
}

kernel void shorten_links(global const int *before, global int *after, global int *changed, int width, int height,
                          int depth) {
  THIS_VOXEL;
  int link = before[i];
  for (int hop = 0; hop < 16 && link >= 0 && before[link] != link; hop++) link = before[link];
  after[i] = link;
  if (link >= 0 && before[link] != link) atomic_or(changed, 1);
}

kernel void label_by_links(global const int *links, global const int *seeds, global int *labels, int width, int height,
                           int depth) {
  THIS_VOXEL;
  labels[i] = links[i] < 0 ? 0 : seeds[links[i]];
}
