// The passes that number the labels of the picture NAMED, of NAMED_TYPE, from 1 without gaps and in their order. `used.total`
// counts them, `names.names` has each number's label, and the picture is the output NUMBERS of the pass `renumbered`. Where
// IS_RENUMBERED is 0, it keeps the labels. They go below largest-pass.h.
//
// @shared
// A bit stands for each label up to the greatest. Those of a block are counted together.
#define BLOCK_WORDS 32

// @pass marks mark_labels
// @when true ${PROVIDED}
// @arg src = ${NAMED}
// @arg is_renumbered = ${IS_RENUMBERED}
// @require !is_renumbered || !largest.label[2] "a label may be at most 2,147,483,647"
// @arg marks = output((is_renumbered * largest.label[1] / 32 / ${BLOCK_WORDS} + 1) * ${BLOCK_WORDS})
// @arg counts = output(count(marks) / ${BLOCK_WORDS})
#include "segment-launch.h"
kernel void mark_labels(global const NAMED_TYPE *src, global uint *marks, global uint *counts, int width, int height,
                        int depth, int is_renumbered) {
  THIS_SEGMENT;
  if (!is_renumbered) return;
  global const NAMED_TYPE *row = src + get_global_id(1) * width;
  for (int x = left; x < right; x++) {
    const int label = AS_LABEL(row[x]);
    if (!label || (x && row[x - 1] == row[x]) || (y && row[x - width] == row[x])) continue;
    const uint bit = 1u << label % 32;
    if (!(atomic_or(&marks[label / 32], bit) & bit)) atomic_inc(&counts[label / 32 / BLOCK_WORDS]);
  }
}

#define STAGE used
#define COUNTS marks.counts
#include "total-pass.h"

// @pass names list_labels
// @when true ${PROVIDED}
// @arg marks = marks.marks
// @arg counts = marks.counts
// @arg before = used.before
// @arg blocks = count(counts)
// @arg names = output(roundup(used.total[0] + 1, ${LABELS_STEP}))
// @global blocks
// @local up to GPU ? 64 : 1
kernel void list_labels(global const uint *marks, global const uint *counts, global const uint *before, global int *names,
                        int blocks) {
  const int block = get_global_id(0);
  if (block >= blocks || !counts[block]) return;
  uint number = before[block];
  ROLLED for (int word = block * BLOCK_WORDS; word < (block + 1) * BLOCK_WORDS; word++)
    for (uint rest = marks[word]; rest; rest &= rest - 1) names[++number] = 32 * word + LOWEST_BIT(rest);
}

// @pass renumbered take_numbers
// @when true ${PROVIDED}
// @arg src = ${NAMED}
// @arg is_renumbered = ${IS_RENUMBERED}
// @arg marks = marks.marks
// @arg before = used.before
// @arg ${NUMBERS} = output(width, height, depth, fill=none)
#include "segment-launch.h"
kernel void take_numbers(global const NAMED_TYPE *src, global const uint *marks, global const uint *before,
                         global int *NUMBERS, int width, int height, int depth, int is_renumbered) {
  THIS_SEGMENT;
  const size_t row = get_global_id(1) * width;
  for (int x = left; x < right;) {
    const int label = AS_LABEL(src[row + x]), word = label / 32;
    int number = label;
    if (label && is_renumbered) {
      number = before[word / BLOCK_WORDS] + popcount(marks[word] << (31 - label % 32));
      ROLLED for (int at = word - word % BLOCK_WORDS; at < word; at++) number += popcount(marks[at]);
    }
    for (; x < right && AS_LABEL(src[row + x]) == label; x++) NUMBERS[row + x] = number;
  }
}
