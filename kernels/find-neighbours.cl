// @title Find neighbours
// @group Labels
// @about Counts the objects that each one touches or lies near, and lists the pairs.
// @sample mask
//
// The distance is between the middles of the nearest two pixels. It counts a pixel's width, or with physical the unit
// of the picture's spacing. The output `pairs` says which the neighbours are.
//
// @let distance = 0.0 [0..50]
// @let physical = 0 [0, 1]
// @let reach = physical && pixel_width ? distance / pixel_width : distance
#include "library/mask-launch.h"
#include "library/calibrated.h"
// @require reach >= 0 && reach <= 256 "the distance must be from 0 to 256 pixels"
// @param VOLUME = depth > 1
// @arg depth = depth
// @arg step_y = pixel_width ? pixel_height / pixel_width : 1
// @arg step_z = pixel_depth ? pixel_depth / pixel_width : 1
#define EXPECTS_LABELS 1
#include "library/object-passes.h"
#include "library/box.h"

#define MOST_SLOTS (1 << 27)
#define REMEMBERED 8

// Each object has a hash table of its neighbours. A slot is a label, and the inverted bits of its least squared distance.
INLINE void note(global uint *slots, uint size, uint neighbour, float square) {
  for (uint at = neighbour % size;; at = at + 1 == size ? 0 : at + 1) {
    const uint held = atomic_cmpxchg(&slots[2 * at], 0, neighbour);
    if (held != 0 && held != neighbour) continue;
    atomic_max(&slots[2 * at + 1], ~as_uint(square));
    return;
  }
}

// Looks around the run from `start` to `end`, and gives a number that is above that of its neighbours. It notes them if
// there is a table of some `size`.
INLINE uint look_around(global const int *labels, int start, int end, int y, int z, int width, int height, int depth,
                        float step_y, float step_z, float reach, bool corners, global uint *slots, uint size) {
  const int label = labels[((size_t)z * height + y) * width + start];
  const int far_x = max(1, (int)reach), far_y = fmax(1, fmin(ceil(reach / step_y), height));
  const int far_z = fmax(1, fmin(ceil(reach / step_z), depth));
  int recent[REMEMBERED] = {0};
  uint found = 1;
  for (int nz = max(z - far_z, 0); nz <= min(z + far_z, depth - 1); nz++) {
    for (int ny = max(y - far_y, 0); ny <= min(y + far_y, height - 1); ny++) {
      global const int *row = labels + ((size_t)nz * height + ny) * width;
      const int dy = abs(ny - y), dz = abs(nz - z), last = min(end + far_x, width);
      const float across = fma(dy * step_y, dy * step_y, dz * step_z * (dz * step_z));
      for (int nx = max(start - far_x, 0); nx < last;) {
        const int from = nx, other = row[nx];
        while (nx < last && row[nx] == other) nx++;
        if (other == 0 || other == label) continue;
        const int dx = max(max(from - end, start - nx) + 1, 0);
        const float square = dx * dx + across;
        const bool touches = corners ? max(dx, max(dy, dz)) == 1 : dx + dy + dz == 1;
        // The margin keeps a pair that lies at just the distance, however the spacing was rounded.
        if (!touches && square > reach * reach * (1 + 4 * FLT_EPSILON)) continue;
        if (size) note(slots, size, other, square);
        found += recent[other % REMEMBERED] != other;
        recent[other % REMEMBERED] = other;
      }
    }
  }
  return found;
}

// The walk is made twice: to size the hash tables, and to fill them. Each time, what only the other needs is a stand-in.
//
// @pass sizes walk_runs
// @arg labels = renumbered.numbers
// @arg fills = 0
// @arg starts = [0]
// @arg known_sizes = [0]
// @arg slots = output(1)
// @arg sizes = output(${ROOM} + 1)
// @arg sum = output(2)
// @arg boxes = output(count(sizes))
#include "library/segment-launch.h"
kernel void walk_runs(global const int *labels, global const uint *starts, global const uint *known_sizes,
                      global uint *slots, global uint *sizes, global uint *sum, global Box *boxes, int width, int height,
                      int depth, float step_y, float step_z, float reach, int connectivity, int fills) {
  THIS_SEGMENT;
  global const int *row = labels + get_global_id(1) * width;
  uint own = 0;
  for (int x = left; x < right;) {
    const int start = x, label = row[x];
    while (x < right && row[x] == label) x++;
    if (label == 0) continue;
    const uint found = look_around(labels, start, x, y, z, width, height, depth, step_y, step_z, reach, DIAGONALS,
                                   slots + (fills ? 2 * starts[label] : 0), fills ? known_sizes[label] : 0);
    if (fills) continue;
    atomic_add(&sizes[label], found), own = add_sat(own, found);
    take_in_run(&boxes[label], start, x, y, z, width, height, depth);
  }
  // The sum may go round, so its second number tells that it has been too large.
  if (own && add_sat(atomic_add(&sum[0], own), own) > MOST_SLOTS) atomic_or(&sum[1], 1);
}

#define STAGE starts
#define COUNTS sizes.sizes
#include "library/total-pass.h"
// @arg step = 32768

// @pass fill walk_runs
// @require !sizes.sum[1] "the objects have too many neighbours within this distance"
// @arg labels = renumbered.numbers
// @arg starts = starts.before
// @arg known_sizes = sizes.sizes
// @arg slots = output(2 * min(starts.total[0], ${MOST_SLOTS}))
// @arg fills = 1
// @arg sizes = output(1)
// @arg sum = output(1)
// @arg boxes = output(1)
#include "library/segment-launch.h"

// @pass counts count_neighbours
// @arg slots = fill.slots
// @arg sizes = sizes.sizes
// @arg starts = starts.before
// @arg labels = count(sizes)
// @arg counts = output(labels)
// @arg is_used = output(labels)
// @global labels
// @local up to GPU ? 64 : 1
kernel void count_neighbours(global const uint *slots, global const uint *sizes, global const uint *starts,
                             global uint *counts, global uint *is_used, int labels) {
  const int label = get_global_id(0);
  if (label >= labels) return;
  uint count = 0;
  ROLLED for (uint at = starts[label]; at < starts[label] + sizes[label]; at++) count += slots[2 * at] != 0;
  counts[label] = count, is_used[label] = sizes[label] > 0;
}

#define STAGE rows
#define COUNTS counts.is_used
#include "library/total-pass.h"
#define STAGE pair_rows
#define COUNTS counts.counts
#include "library/total-pass.h"

typedef struct {
  int label, neighbours;
  float nearest;
  BOX_COLUMNS(WHOLE_MEMBER)
} Neighbourhood;

typedef struct {
  int label, neighbour;
  float distance;
} Pair;

// @pass table list_neighbours
// @arg slots = fill.slots
// @arg sizes = sizes.sizes
// @arg starts = starts.before
// @arg boxes = sizes.boxes
// @arg places = rows.before
// @arg pair_places = pair_rows.before
// @arg labels = count(sizes)
// @arg table = output(rows.total[0])
// @arg pairs = output(pair_rows.total[0])
// @arg names = names.names
// @arg is_renumbered = ${IS_RENUMBERED}
// @arg unit = physical ? pixel_width : 1
// @global labels
// @local up to GPU ? 64 : 1
kernel void list_neighbours(global const uint *slots, global const uint *sizes, global const uint *starts,
                            global const Box *boxes, global const uint *places, global const uint *pair_places,
                            global Neighbourhood *table, global Pair *pairs, int labels, int width, int height,
                            int depth, float unit, global const int *names, int is_renumbered) {
  const int label = get_global_id(0);
  if (label >= labels || !sizes[label]) return;
  global Pair *own = pairs + pair_places[label];
  Neighbourhood row = {LABEL_OF(label), 0, NAN};
  for (uint at = starts[label]; at < starts[label] + sizes[label]; at++) {
    if (!slots[2 * at]) continue;
    const Pair pair = {row.label, LABEL_OF(slots[2 * at]), unit * sqrt(as_float(~slots[2 * at + 1]))};
    own[row.neighbours++] = pair;
    row.nearest = fmin(row.nearest, pair.distance);
  }
  SET_BOX_COLUMNS((&row), boxes[label]);
  table[places[label]] = row;
  // Shell's sort, since the order in a hash table is a matter of chance.
  for (int gap = row.neighbours; gap > 1;) {
    gap = gap / 3 + (gap / 3 % 2 == 0);
    for (int i = gap; i < row.neighbours; i++) {
      const Pair pair = own[i];
      int to = i;
      for (; to >= gap && own[to - gap].neighbour > pair.neighbour; to -= gap) own[to] = own[to - gap];
      own[to] = pair;
    }
  }
}
