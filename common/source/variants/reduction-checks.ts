/**
 * Finds a reduction that leaves work-items out. The first work-group records its accesses to the arrays that it
 * combines, and the record shows whose values reach whom, however the tree is written.
 */
import { warning, type Finding } from '../../findings/finding.js';
import { addTo } from '../../maps.js';
import type { Access } from '../analysis/accesses.js';
import { barrierCalls } from '../analysis/effects.js';
import { flowOf } from '../analysis/flow.js';
import type { Reach } from '../analysis/reach.js';
import { spaceBehind } from '../syntax/operators.js';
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

/** The buffers that a loop with a barrier both reads and writes, as a tree in global memory does. */
function combinedBuffers(reach: Reach): Variable[] {
  const loops = barrierCalls(reach)
    .flatMap(ancestors)
    .filter(({ kind }) => kind === 'loop');
  const inside = reach.accesses.filter(
    (each) => spaceBehind(each.address) === 'global' && loops.some((loop) => contains(loop, each.node)),
  );
  const rootsUnless = (mode: Access['mode']): Variable[] =>
    inside.flatMap((each) => (each.mode === mode ? [] : [...reach.origins(each.address).roots]));
  const read = new Set(rootsUnless('write'));
  return rootsUnless('read').filter((root) => read.has(root));
}

/** The local arrays whose cells are made from other cells of theirs. */
function combinedArrays(reach: Reach): Variable[] {
  const flow = flowOf(reach);
  const written = reach.accesses.filter((each) => each.mode !== 'read' && spaceBehind(each.address) === 'local');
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
    const isGlobal = spaceBehind(address) === 'global';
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

/** What a work-item has in hand, from its first read to the writes that follow. It starts with its own value. */
interface Share {
  item: number;
  /** One that it was combined with. */
  joined?: Share;
  isWritten?: boolean;
  isRead?: boolean;
}

/** What one write has put into a cell. */
interface Written {
  share: Share;
  readers: Set<number>;
}

interface Exchange {
  act: number;
  site: number;
  share: Share;
  value: Written | undefined;
}

function rootOf(share: Share): Share {
  let root = share;
  while (root.joined) root = root.joined;
  if (root !== share) share.joined = root;
  return root;
}

function join(one: Share, other: Share): void {
  if (rootOf(one) !== rootOf(other)) rootOf(other).joined = rootOf(one);
}

/** `shares` has each work-item's in their order. `givers` have put in something of the picture, and not mere padding. */
function readExchanges(record: Uint32Array) {
  const shares = Array.from({ length: record[1]! * record[2]! * record[3]! }, (_, item): Share[] => [{ item }]);
  const cells = new Map<number, Written>();
  const [writers, loaders] = [new Set<number>(), new Set<number>()];
  function write(share: Share, cell: number, hasLoaded: unknown): void {
    cells.set(cell, { share, readers: new Set() });
    share.isWritten = true;
    writers.add(share.item);
    if (hasLoaded) loaders.add(share.item);
  }
  const entries = Array.from({ length: record[0]! }, (_, entry) => record.subarray(HEAD_WORDS + entry * ENTRY_WORDS));
  // A tree that works in place starts from cells that nobody has written. Each stands for the work-item of its index.
  const first = Math.min(...entries.filter(([word]) => word! & ACT.read).map(([, , cell]) => cell!));
  if (entries[0]![0]! & ACT.read) for (const [item, [own]] of shares.entries()) write(own!, first + item, true);
  const exchanges = entries.map(([act = 0, item = 0, cell = 0]): Exchange => {
    const [own, value] = [shares[item]!, act & ACT.read ? cells.get(cell) : undefined];
    if (value && own.at(-1)!.isWritten) own.push({ item });
    if (value && value.share.item !== item) value.readers.add(item);
    if (act & ACT.write) write(own.at(-1)!, cell, act & ACT.loaded);
    return { act, site: act >>> 4, share: own.at(-1)!, value };
  });
  return { exchanges, shares, writers, givers: loaders.size ? loaders : writers };
}

const isBroadcast = ({ value }: Exchange): boolean => !!value && value.readers.size >= BROADCAST_READERS;
const isTaken = ({ share, value }: Exchange): boolean => share.item !== value?.share.item;
const isPowerOfTwo = (count: number): boolean => (count & (count - 1)) === 0;

/** What goes back to the group, what is stored as it is read, and what is held by the few work-items that store. */
function resultsOf(exchanges: Exchange[], givers: number): Share[] {
  const latest = new Map<number, Exchange>();
  const stores: Exchange[] = [];
  for (const each of exchanges) {
    if (each.act & ACT.store) stores.push(latest.get(each.share.item) ?? each);
    else latest.set(each.share.item, each);
  }
  // Where most work-items store, each stores a pixel of its own.
  const areFew = 2 * new Set(stores.map(({ share }) => share.item)).size <= givers;
  const read = [...exchanges.filter(isBroadcast), ...stores.filter(({ act }) => !(act & ACT.write))];
  return [...read.flatMap(({ value }) => value?.share ?? []), ...(areFew ? stores.map(({ share }) => share) : [])];
}

/** A halving tree gathers a power of two of the values. It has dropped the rest if they end up in no result. */
export function droppedByReduction(record: Uint32Array, sites: Site[], dimensions: number): Finding | undefined {
  if (!record[0] || record[0] > MAX_ENTRIES) return undefined;
  const { exchanges, shares, writers, givers } = readExchanges(record);
  if (isPowerOfTwo(givers.size) && isPowerOfTwo(writers.size)) return undefined;
  const end = exchanges.findIndex((each) => isBroadcast(each) && isTaken(each));
  const tree = exchanges.slice(0, end < 0 ? undefined : end).filter(({ value }) => value);
  for (const { share, value } of tree) {
    join(share, value!.share);
    value!.share.isRead = true;
  }
  // What nobody has read may have stayed in a variable.
  const active = new Set(tree.map(({ share }) => share));
  for (const own of shares)
    for (const [i, next] of own.slice(1).entries()) if (!own[i]!.isRead && active.has(next)) join(next, own[i]!);
  const gathered = new Map<Share, number[]>();
  for (const [own] of shares) {
    const root = rootOf(own!);
    if (own!.isWritten || active.has(own!)) addTo(gathered, root, own!.item);
  }
  const most = Math.max(...[...gathered.values()].map(({ length }) => length));
  const results = new Set(resultsOf(exchanges, givers.size).map(rootOf));
  const dropped = [...gathered].filter(
    ([root, items]) => items.length < most && !results.has(root) && items.some((item) => givers.has(item)),
  );
  const lost = dropped.flatMap(([, items]) => items.filter((item) => givers.has(item))).sort((a, b) => a - b);
  const steps = tree.filter(isTaken);
  const site = sites[(steps.findLast(({ share }) => share.isWritten) ?? steps.at(-1))?.site ?? -1];
  if (most < 4 || !isPowerOfTwo(most) || lost.length === 0 || !site) return undefined;
  const [, width = 1, height = 1] = record;
  const item = Math.min(...dropped.map(([root]) => root.item));
  const ids = [item % width, Math.floor(item / width) % height, Math.floor(item / width / height)];
  const listed = `${lost.slice(0, 8).join(', ')}${lost.length > 8 ? ', …' : ''}`;
  return warning('reduction-drops-values', {
    ...site.place,
    message: `This reduction halves ${isPowerOfTwo(writers.size) ? givers.size : [...gathered.values()].flat().length} values as if that were a power of two, and leaves out ${lost.length} of them: those of the local ids ${listed} in the first work-group. They get no further than work-item (${ids.slice(0, dimensions).join(', ')}).`,
    workItem: { ids: ids.slice(0, dimensions) },
  });
}
