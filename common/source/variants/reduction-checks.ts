/**
 * Finds a reduction that leaves work-items out. The first work-group records its accesses to the arrays that it
 * combines, and the record shows whose values reach whom, however the tree is written.
 */
import { warning, type Finding } from '../../findings/finding.js';
import type { Access } from '../analysis/accesses.js';
import { barrierCalls } from '../analysis/effects.js';
import { flowOf } from '../analysis/flow.js';
import type { Reach } from '../analysis/reach.js';
import { spaceOf } from '../syntax/operators.js';
import { ancestors, contains, type Variable } from '../syntax/tree.js';
import type { AccessWatch } from './access-watch.js';
import type { Checks } from './checks.js';
import type { Site } from './log.js';

const MAX_ENTRIES = 1 << 14;
const ENTRY_WORDS = 3;
/** The count of entries and the local size come first. */
const HEAD_WORDS = 4;
export const EXCHANGE_WORDS = HEAD_WORDS + MAX_ENTRIES * ENTRY_WORDS;
const ACT = { read: 1, write: 2, update: 3, store: 4, loaded: 8 };
/** In a tree a value has one reader. With this many it is the result, on its way back to the group. */
const BROADCAST_READERS = 3;

const spaceBehind = ({ address }: Access) => (address.type.kind === 'pointer' ? address.type.space : spaceOf(address));

/** The buffers that a loop with a barrier both reads and writes, as a tree in global memory does. */
function combinedBuffers(reach: Reach): Variable[] {
  const loops = barrierCalls(reach)
    .flatMap(ancestors)
    .filter(({ kind }) => kind === 'loop');
  const inside = reach.accesses.filter(
    (each) => spaceBehind(each) === 'global' && loops.some((loop) => contains(loop, each.node)),
  );
  const rootsUnless = (mode: Access['mode']): Variable[] =>
    inside.flatMap((each) => (each.mode === mode ? [] : [...reach.origins(each.address).roots]));
  const read = new Set(rootsUnless('write'));
  return rootsUnless('read').filter((root) => read.has(root));
}

/** The local arrays whose cells are made from other cells of theirs. */
function combinedArrays(reach: Reach): Variable[] {
  const flow = flowOf(reach);
  const written = reach.accesses.filter((each) => each.mode !== 'read' && spaceBehind(each) === 'local');
  const arrays = new Set(written.flatMap(({ node }) => flow.holdersOf(node)));
  const combined = [...arrays].filter((array) => flow.upstream(flow.inputsOf(array)).has(array));
  return combined.length ? combined : combinedBuffers(reach);
}

/** The record follows the log's last site, at the word `KS_EXCHANGES`. */
export function watchReductions({ reach, opening }: Checks): AccessWatch[] {
  const arrays = barrierCalls(reach).length ? combinedArrays(reach) : [];
  if (arrays.length === 0) return [];
  opening.add('ks->has_loaded = ks->has_exchanged = 0;');
  const functions = `
void ks_exchange(ks_state *ks, uint act, uint site, uint cell) {
  ks->has_exchanged = act != ${ACT.store};
  if (get_group_id(0) || get_group_id(1) || get_group_id(2)) return;
  volatile global uint *record = ks->log + KS_EXCHANGES;
  uint at = *record > ${MAX_ENTRIES} ? ${MAX_ENTRIES} : atomic_inc(record);
  if (at >= ${MAX_ENTRIES}) return;
  if (at == 0) for (int i = 0; i < 3; i++) record[1 + i] = get_local_size(i);
  record += ${HEAD_WORDS} + at * ${ENTRY_WORDS};
  record[0] = site << 4 | act | ks->has_loaded;
  record[1] = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  record[2] = cell;
}\n`;
  const statement = (access: Access, site: number): string => {
    const { mode, address, node } = access;
    const isCombined = [...reach.origins(address).roots].some((root) => arrays.includes(root));
    const isGlobal = spaceBehind(access) === 'global';
    if (isGlobal && !isCombined)
      return mode === 'read'
        ? `ks->has_loaded = ${ACT.loaded};`
        : `if (ks->has_exchanged) ks_exchange(ks, ${ACT.store}, 0, 0);`;
    if (!isCombined) return '';
    // What reaches a cell in any other way has no single writer, and ends the record.
    if (node.kind === 'call') return `((volatile global uint *)ks->log)[KS_EXCHANGES] = ${MAX_ENTRIES + 1};`;
    return `ks_exchange(ks, ${ACT[mode]}, ${site}, region << 24 | (uint)(address - base) / ${isGlobal ? 'bytes' : 1} & 0xffffff);`;
  };
  return [{ members: 'uint has_loaded, has_exchanged;', functions, statement }];
}

/** What one write has put into a cell. */
interface Written {
  writer: number;
  readers: Set<number>;
}

interface Exchanges {
  reads: { reader: number; site: number; value: Written }[];
  writers: number[];
  /** Those that put in something of the picture, and not mere padding. */
  givers: number[];
  storers: Set<number>;
}

function readExchanges(record: Uint32Array): Exchanges {
  const cells = new Map<number, Written>();
  const [writers, loaders, storers] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const reads: Exchanges['reads'] = [];
  const entries = Array.from({ length: record[0]! }, (_, entry) => record.subarray(HEAD_WORDS + entry * ENTRY_WORDS));
  // A tree that works in place starts from cells that nobody has written. Each stands for the work-item of its index.
  const isInPlace = entries.length > 0 && entries[0]![0]! & ACT.read;
  const first = Math.min(...entries.filter(([word]) => word! & ACT.read).map(([, , cell]) => cell!));
  for (let item = 0; isInPlace && item < record[1]! * record[2]! * record[3]!; item++) {
    cells.set(first + item, { writer: item, readers: new Set() });
    for (const set of [writers, loaders]) set.add(item);
  }
  for (const [word = 0, item = 0, cell = 0] of entries) {
    const value = cells.get(cell);
    if (word & ACT.store) storers.add(item);
    if (word & ACT.read && value && value.writer !== item) {
      value.readers.add(item);
      reads.push({ reader: item, site: word >>> 4, value });
    }
    if (!(word & ACT.write)) continue;
    cells.set(cell, { writer: item, readers: new Set() });
    writers.add(item);
    if (word & ACT.loaded) loaders.add(item);
  }
  return { reads, writers: [...writers], givers: [...(loaders.size ? loaders : writers)], storers };
}

const isPowerOfTwo = (count: number): boolean => (count & (count - 1)) === 0;

/** A halving tree gathers a power of two of the values. It has dropped the rest if they end up in no result. */
export function droppedByReduction(record: Uint32Array, sites: Site[], dimensions: number): Finding | undefined {
  if (!record[0] || record[0] > MAX_ENTRIES) return undefined;
  const { reads, writers, givers, storers } = readExchanges(record);
  if (isPowerOfTwo(givers.length) && isPowerOfTwo(writers.length)) return undefined;
  const isBroadcast = ({ value }: Exchanges['reads'][number]): boolean => value.readers.size >= BROADCAST_READERS;
  const end = reads.findIndex(isBroadcast);
  const tree = end < 0 ? reads : reads.slice(0, end);
  const taker = new Map<number, number>();
  for (const { reader, value } of tree) {
    if ((taker.get(value.writer) ?? reader) !== reader) return undefined;
    taker.set(value.writer, reader);
  }
  const gathered = new Map<number, number[]>();
  for (const writer of writers) {
    const way = new Set([writer]);
    for (const item of way) if (taker.has(item)) way.add(taker.get(item)!);
    const root = [...way].at(-1)!;
    if (taker.has(root)) return undefined;
    gathered.set(root, [...(gathered.get(root) ?? []), writer]);
  }
  const most = Math.max(...[...gathered.values()].map(({ length }) => length));
  const results = new Set([
    ...reads.filter(isBroadcast).map(({ value }) => value.writer),
    // Where most work-items store, each stores a pixel of its own.
    ...(2 * storers.size <= givers.length ? storers : []),
  ]);
  const given = (items: number[]): number[] => items.filter((item) => givers.includes(item));
  const dropped = [...gathered].filter(
    ([root, items]) => items.length < most && !results.has(root) && given(items).length,
  );
  const lost = dropped.flatMap(([, items]) => given(items)).sort((a, b) => a - b);
  const site = sites[tree.at(-1)?.site ?? -1];
  if (most < 4 || !isPowerOfTwo(most) || lost.length === 0 || !site) return undefined;
  const [, width = 1, height = 1] = record;
  const item = Math.min(...dropped.map(([root]) => root));
  const ids = [item % width, Math.floor(item / width) % height, Math.floor(item / width / height)];
  const listed = `${lost.slice(0, 8).join(', ')}${lost.length > 8 ? ', …' : ''}`;
  return warning('reduction-drops-values', {
    ...site.place,
    message: `This reduction halves ${isPowerOfTwo(writers.length) ? givers.length : writers.length} values as if that were a power of two, and leaves out ${lost.length} of them: those of the local ids ${listed} in the first work-group. They get no further than work-item (${ids.slice(0, dimensions).join(', ')}).`,
    workItem: { ids: ids.slice(0, dimensions) },
  });
}
