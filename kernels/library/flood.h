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

INLINE uint level_of(float height) {
  return key_of(height + 0.0f);
}

INLINE bool is_before(uint2 a, uint2 b) {
  return a.x < b.x || (a.x == b.x && a.y < b.y);
}

INLINE uint2 key_from(uint2 key, float own_height, int rule, int x, int y, int z, int width, int height, float3 pitch) {
  if (key.x == ~0u) return key;
  if (rule != BY_DISTANCE) return key.x < level_of(own_height) ? (uint2)(level_of(own_height), 0) : key + (uint2)(0, rule == BY_STEPS);
  const int source = key.y - 1, row = source / width;
  const float3 way = convert_float3((int3)(source % width - x, row % height - y, row / height - z)) * pitch;
  return (uint2)(level_of(fma(way.x, way.x, fma(way.y, way.y, way.z * way.z))), key.y);
}

// A work-item sweeps its tile forwards and backwards. It reads the other tiles as the last launch left them.
kernel void flood(global const float *heights, global const uint2 *before, global uint2 *after, global int *changed,
                  int width, int height, int depth, int rule, int diagonals, float3 pitch) {
  const int tiles_down = (height + TILE - 1) / TILE, z = get_global_id(1) / tiles_down;
  const int left = get_global_id(0) * TILE, top = get_global_id(1) % tiles_down * TILE;
  if (left >= width || z >= depth) return;
  const int right = min(left + TILE, width), bottom = min(top + TILE, height);
  for (int y = top; y < bottom; y++)
    for (int i = (z * height + y) * width + left, x = left; x < right; x++, i++) after[i] = before[i];
  bool has_changed = false;
  for (int backwards = 0; backwards <= has_changed; backwards++) {
    for (int down = 0; down < bottom - top; down++) {
      for (int across = 0; across < right - left; across++) {
        const int x = backwards ? right - 1 - across : left + across, y = backwards ? bottom - 1 - down : top + down;
        const int i = (z * height + y) * width + x;
        if (isnan(heights[i])) continue;
        uint2 best = after[i];
        FOR_EACH_NEIGHBOUR(diagonals) {
          const bool is_own = nz == z && nx >= left && nx < right && ny >= top && ny < bottom;
          const uint2 other = is_own ? after[NEIGHBOUR] : before[NEIGHBOUR];
          if (rule == BY_DISTANCE ? other.y == best.y : !is_before(other, best)) continue;
          const uint2 key = key_from(other, heights[i], rule, x, y, z, width, height, pitch);
          if (is_before(key, best)) best = key, has_changed = true;
        }
        after[i] = best;
      }
    }
  }
  if (has_changed) atomic_or(changed, 1);
}

// Water stands `excess` deep on every voxel. After a flood BY_SOURCE, it is left only on one voxel of each pit that
// is deeper than that.
kernel void start_in_pits(global const float *heights, global uint2 *keys, int width, int height, int depth,
                          float excess) {
  THIS_VOXEL;
  const uint level = max(level_of(heights[i]) + 1, level_of(heights[i] + excess));
  keys[i] = isnan(heights[i]) ? UNREACHED : (uint2)(level, i + 1);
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
