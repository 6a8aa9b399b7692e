/** The buffer that steers a traced kernel and takes its record: its layout in 32-bit words, and the device code for it. */
import type { AddressSpace } from '../../facts.js';
import { qualifier } from '../memory-checks.js';
import { LINEAR_ID, SELDOM } from '../rewriter.js';

export const MAX_STEPS = 50_000;
export const MAX_WRITERS = 1024;
/** Of one variable, and of one access. */
export const MAX_VALUE_BYTES = 1024;

/** The words before `used` are the host's to set, and the rest start at 0. */
export const HEADER = {
  seeks: 0,
  /** The parameter whose writers are sought, and how it is cut into cells. */
  target: 1,
  cellBytes: 2,
  cells: 3,
  width: 4,
  height: 5,
  /** The cells whose writers are listed: so many, a stride apart. */
  wanted: 6,
  stride: 7,
  count: 8,
  records: 9,
  /** The global ids of the work-item that records. */
  workItem: 10,
  /** Other work-groups do nothing. */
  groupAlone: 13,
  used: 14,
  steps: 15,
  isCut: 16,
  unsettled: 17,
  sharedUsed: 18,
  order: 19,
  /** These two hold the complement of a minimum. */
  firstLostEpoch: 20,
  firstWriter: 21,
  writers: 22,
  localId: 23,
  group: 26,
  localSize: 29,
  words: 32,
};

export const SEEKS = { nothing: 0, map: 1, list: 2 };
/** A cell of the map holds its writer's place in the launch plus 1, with this bit if there are others. */
export const SEVERAL = 0x80000000;

export const WRITER_LIST = HEADER.words;
/** Takes what there is no room for. */
const SCRAP = WRITER_LIST + MAX_WRITERS;
/** The work-item's events: a mark, a number of bytes, and those bytes. Each starts at an even word. */
export const EVENTS = SCRAP + 16 + MAX_VALUE_BYTES / 4;
/** The whole group's writes to local memory. */
export const SHARED = EVENTS + (1 << 21);
export const TAPE_WORDS = SHARED + (1 << 21);

/** Set in the mark of an access, which is otherwise its site. */
export const ACCESS = { read: 0x40000000, write: 0x80000000 };
/** The words of an access's bytes. A write's value is filled in when its statement has ended. */
export const TOUCH = { earlier: 0, space: 1, region: 2, isDiverted: 3, offset: 4, address: 6, value: 8 };
export const NOTE = {
  earlier: 0,
  depth: 1,
  region: 2,
  offset: 3,
  bytes: 4,
  writer: 5,
  epoch: 6,
  order: 7,
  address: 8,
  /** The one read of a buffer that the value was made from: its region plus 1, its offset and its bytes. */
  source: 10,
  sourceOffset: 11,
  sourceBytes: 12,
  /** For the read of an image, `source` is as in `SAMPLED`, and the three words after it are its coordinates. */
  sourceZ: 13,
  value: 14,
};
/** Two flags, and the numbers of the image and of the sampler plus 1, each in so many bits. */
export const SAMPLED = { isImage: 1 << 30, isFloating: 1 << 29, bits: 14 };
/** The entries of `ks_sites`. Above these bits is how deep the site's function can lie in the call stack. */
export const SITE = { reads: 1, writes: 2, copies: 4, carriesData: 8, depthShift: 4 };

export const wordsFor = (bytes: number): number => 2 * Math.ceil(bytes / 8);

const SPACES: AddressSpace[] = ['global', 'local', 'private', 'constant'];
const word = (name: keyof typeof HEADER, index = 0): string => `tape[${HEADER[name] + index}]`;
const eachDimension = (text: (dimension: number) => string, between: string): string =>
  [0, 1, 2].map(text).join(between);

/** `tape` is null but in the work-item that records, and `shared` but in its group. */
export const MEMBERS = `global uint *tape, *muted, *shared, *control, *map, *others_log;
  ulong target;
  uint seeks, image, item, local_item, epoch, stores, copies, is_listed, loads, loaded[3];
  long held;`;

/** Every other work-item only passes these by, so they are kept out of its way, and out of the compiler's. */
const RECORDERS = `${SELDOM}
#define KS_COLD KS_LINKAGE KS_SELDOM
#define KS_WORDS(bytes) (((bytes) + 7) / 8 * 2)
KS_COLD global uint *ks_reserve(global uint *tape, uint mark, uint bytes) {
  uint at = ${EVENTS} + ${word('used')}, words = 2 + KS_WORDS(bytes);
  if (at + words > ${SHARED}) ${word('isCut')} = 1;
  if (${word('isCut')}) return tape + ${SCRAP};
  ${word('used')} += words;
  tape[at] = mark;
  tape[at + 1] = bytes;
  return tape + at + 2;
}
KS_COLD void ks_count(global uint *tape, uint mark) {
  if (${word('steps')} < ${MAX_STEPS}) ${word('steps')}++;
  else ${word('isCut')} = 1;
  ks_reserve(tape, mark, 0);
}
${SPACES.map(
  (space, number) => `
KS_COLD void ks_bytes_${space}(global uint *to, const ${qualifier(space)}char *from, uint bytes) {
  for (volatile global char *at = (global char *)to; bytes--;) *at++ = *from++;
}
KS_COLD void ks_touch_${space}(global uint *tape, uint site, uint region, long offset, uint diverted, const ${qualifier(space)}char *p, uint bytes) {
  bytes = ks_sites[site] & ${SITE.copies} ? 0 : min(bytes, ${MAX_VALUE_BYTES}u);
  for (uint mode = ${SITE.reads}; mode <= ${SITE.writes}; mode++) {
    if (!(ks_sites[site] & mode)) continue;
    global uint *touch = ks_reserve(tape, site | (mode == ${SITE.reads} ? ${ACCESS.read}u : ${ACCESS.write}u), ${4 * TOUCH.value} + bytes);
    if (${word('isCut')}) return;
    touch[${TOUCH.space}] = ${number};
    touch[${TOUCH.region}] = region;
    touch[${TOUCH.isDiverted}] = diverted;
    *(global long *)(touch + ${TOUCH.offset}) = offset;
    *(global ulong *)(touch + ${TOUCH.address}) = (size_t)p;
    ks_bytes_${space}(touch + ${TOUCH.value}, p, bytes);
    if (mode == ${SITE.reads}) continue;
    touch[${TOUCH.earlier}] = ${word('unsettled')};
    ${word('unsettled')} = touch - tape;
  }
}`,
).join('')}
KS_COLD void ks_settle_own(global uint *tape, uint depth) {
  while (${word('unsettled')}) {
    global uint *touch = tape + ${word('unsettled')};
    if (ks_sites[touch[-2] & ~${ACCESS.write}u] >> ${SITE.depthShift} < depth) return;
    size_t address = *(global ulong *)(touch + ${TOUCH.address});
    uint bytes = touch[-1] - ${4 * TOUCH.value};
    ${SPACES.slice(0, 3)
      .map(
        (space, number) =>
          `if (touch[${TOUCH.space}] == ${number}) ks_bytes_${space}(touch + ${TOUCH.value}, (${qualifier(space)}char *)address, bytes);`,
      )
      .join('\n    ')}
    ${word('unsettled')} = touch[${TOUCH.earlier}];
  }
}
KS_COLD uint ks_note(global uint *tape, uint earlier, uint depth, uint region, uint offset, local char *p, uint bytes, uint writer, uint epoch) {
  uint words = ${NOTE.value} + KS_WORDS(bytes);
  uint at = ${word('firstLostEpoch')} >= ~epoch ? ${TAPE_WORDS} : ${SHARED} + atomic_add(&${word('sharedUsed')}, words);
  if (at + words > ${TAPE_WORDS}) {
    if (at < ${TAPE_WORDS - NOTE.value}) tape[at + ${NOTE.bytes}] = ~0u;
    atomic_max(&${word('firstLostEpoch')}, ~epoch);
    return earlier;
  }
  global uint *note = tape + at;
  ${(['earlier', 'depth', 'region', 'offset', 'bytes', 'writer', 'epoch'] as const).map((name) => `note[${NOTE[name]}] = ${name};`).join(' ')}
  note[${NOTE.order}] = note[${NOTE.source}] = 0;
  *(global ulong *)(note + ${NOTE.address}) = (size_t)p;
  return at;
}
KS_COLD void ks_trace_source(global uint *note, uint region, uint offset, uint bytes) {
  note[${NOTE.source}] = region; note[${NOTE.sourceOffset}] = offset; note[${NOTE.sourceBytes}] = bytes;
}
/* Whoever draws the last number reads after every atomic has been done, and so has the final value. */
KS_COLD uint ks_settle_notes(global uint *tape, uint at, uint depth) {
  for (; at && tape[at + ${NOTE.depth}] >= depth; at = tape[at + ${NOTE.earlier}]) {
    global uint *note = tape + at;
    note[${NOTE.order}] = atomic_inc(&${word('order')}) + 1;
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ks_bytes_local(note + ${NOTE.value}, (local char *)(size_t)*(global ulong *)(note + ${NOTE.address}), note[${NOTE.bytes}]);
  }
  return at;
}
KS_COLD uint ks_seek(global uint *tape, volatile global uint *map, uint item, uint first, uint last) {
  for (uint cell = first; cell <= last && cell < ${word('cells')}; cell++) {
    if (${word('seeks')} == ${SEEKS.map}) {
      uint known = map[cell] ? map[cell] : atomic_cmpxchg(map + cell, 0, item + 1);
      if (known && known != item + 1 && known < ${SEVERAL}u) atomic_or(map + cell, ${SEVERAL}u);
      continue;
    }
    uint past = cell - ${word('wanted')};
    if (cell < ${word('wanted')} || past % ${word('stride')} || past / ${word('stride')} >= ${word('count')}) continue;
    uint place = atomic_inc(&${word('writers')});
    if (place < ${MAX_WRITERS}) tape[${WRITER_LIST} + place] = item;
    atomic_max(&${word('firstWriter')}, ~item);
    return 1;
  }
  return 0;
}`;

const HOOKS = `
KS_LINKAGE void ks_step(ks_state *ks, uint mark) { if (ks->tape) ks_count(ks->tape, mark); }
KS_LINKAGE ks_state *ks_event(ks_state *ks, uint mark) { if (ks->tape) ks_reserve(ks->tape, mark, 0); return ks; }
KS_LINKAGE void ks_settle(ks_state *ks, uint depth) { if (ks->tape) ks_settle_own(ks->tape, depth); }
KS_LINKAGE void ks_settle_local(ks_state *ks, uint depth) { if (ks->stores) ks->stores = ks_settle_notes(ks->shared, ks->stores, depth); }
KS_LINKAGE void ks_copied(ks_state *ks) { if (ks->copies) ks->copies = ks_settle_notes(ks->shared, ks->copies, 0); }
KS_LINKAGE void ks_share(ks_state *ks, uint region, local char *p, uint bytes) {
  if (ks->shared) ks_settle_notes(ks->shared, ks_note(ks->shared, 0, 0, region, 0, p, bytes, ks->local_item, ks->epoch), 0);
}
KS_LINKAGE void ks_wrote(ks_state *ks, uint first, uint last) {
  if (!ks->is_listed) ks->is_listed = ks_seek(ks->control, ks->map, ks->item, first, last);
}
KS_LINKAGE void ks_wrote_pixel(ks_state *ks, uint x, uint y, uint z) {
  global uint *tape = ks->control;
  uint cell = (z * ${word('height')} + y) * ${word('width')} + x;
  if (x < ${word('width')} && y < ${word('height')} && z < ${word('cells')}) ks_wrote(ks, cell, cell);
}
${(['private', 'local'] as const)
  .map(
    (
      space,
    ) => `KS_LINKAGE void ks_object_${space}(ks_state *ks, uint mark, const ${qualifier(space)}char *p, uint bytes) {
  bytes = min(bytes, ${MAX_VALUE_BYTES}u);
  if (ks->tape) ks_bytes_${space}(ks_reserve(ks->tape, mark, bytes), p, bytes);
}`,
  )
  .join('\n')}
KS_LINKAGE void ks_mute(ks_state *ks) {
  global uint *own = ks->log;
  ks->log = ks->others_log; ks->others_log = own;
  global uint *tape = ks->tape;
  ks->tape = ks->muted; ks->muted = tape;
  ks->diverted = 0;
}
`;

export const tapeFunctions = (sites: number[], linkage: string): string =>
  `#define KS_LINKAGE ${linkage}\nconstant uint ks_sites[] = {${[...sites, 0].join(', ')}};${RECORDERS}${HOOKS}`;

/** `tilesImages` where local memory may be loaded from an image, whose state has a `loaded_z` too. */
export function observeAccess(space: AddressSpace, tilesImages: boolean): string {
  const isWrite = `ks_sites[site] & ${SITE.writes}`;
  const offset = '(ulong)(size_t)p - base';
  const noted = `ks_sites[site] >> ${SITE.depthShift}, region, ${offset}, held, bytes, ks->local_item, ks->epoch`;
  const depth = tilesImages ? `, ks->shared[ks->stores + ${NOTE.sourceZ}] = ks->loaded_z` : '';
  const more = {
    global: `if (ks_sites[site] & ${SITE.reads} && !(ks_sites[site] & ${SITE.copies}) && !ks->muted) {
    ks->loads += held == p ? 1 : 2;
    ks->loaded[0] = region + 1; ks->loaded[1] = ${offset}; ks->loaded[2] = bytes;
  }
  if (${isWrite} && ks->seeks && base == ks->target && held == p && bytes) {
    ulong cell = ks->control[${HEADER.cellBytes}];
    ks_wrote(ks, (${offset}) / cell, (${offset} + bytes - 1) / cell);
  }`,
    local: `if (ks_sites[site] & ${SITE.reads} && !ks->muted) ks->loads = 2;
  if (${isWrite} && ks->shared && held == p) {
    uint earlier = ks->stores;
    if (!(ks_sites[site] & ${SITE.copies})) ks->stores = ks_note(ks->shared, earlier, ${noted});
    else if (!ks->local_item) ks->copies = ks_note(ks->shared, ks->copies, ${noted});
    if (ks_sites[site] & ${SITE.carriesData} && ks->loads == 1 && ks->stores != earlier)
      ks_trace_source(ks->shared + ks->stores, ks->loaded[0], ks->loaded[1], ks->loaded[2])${depth};
  }
  if (ks_sites[site] & ${SITE.carriesData}) ks->loads = 0;`,
    private: '',
    constant: '',
  };
  return `${more[space]}
  if (ks->tape) ks_touch_${space}(ks->tape, site, region, ${offset}, held != p, held, bytes);`;
}

const given = (name: keyof typeof HEADER, index = 0): string => `ks_tape[${HEADER[name] + index}]`;

/** It comes first in the kernel, so that other groups cost next to nothing. */
export const GATE = `int ks_in_group = ${given('records')} & ${eachDimension(
  (d) =>
    `(${given('workItem', d)} - (uint)(get_group_id(${d}) * get_local_size(${d}) + get_global_offset(${d})) < get_local_size(${d}))`,
  ' & ',
)};
if (${given('groupAlone')} > ks_in_group) return;
global uint *ks_flags = ks_tape;`;

/** The work-item that records has a log of faults to itself, `logWords` after that of the others. */
export const tapeOpening = (logWords: number): string => `ks->flags = ks_tape + ${SCRAP};
ks->control = ks_tape; ks->map = ks_map; ks->others_log = ks_log;
ks->seeks = ${given('seeks')}; ks->image = ${given('target')}; ks->target = 0;
ks->item = ${LINEAR_ID};
ks->local_item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
ks->epoch = ks->stores = ks->copies = ks->is_listed = ks->loads = 0;
ks->tape = ks->muted = 0;
ks->shared = ks_in_group ? ks_tape : 0;
if (ks_in_group & ${eachDimension((d) => `(${given('workItem', d)} == get_global_id(${d}))`, ' & ')}) {
  ks->tape = ks_tape;
  ks->log = ks_log + ${logWords};
  ${eachDimension((d) => `${given('localId', d)} = get_local_id(${d}); ${given('group', d)} = get_group_id(${d}); ${given('localSize', d)} = get_local_size(${d});`, '\n  ')}
}`;
