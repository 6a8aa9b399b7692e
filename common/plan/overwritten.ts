/** Marks the outputs that need no clearing, since the launch writes all of each and nothing reads them. */
import { LRUCache } from 'lru-cache';
import { keptIn } from '../maps.js';
import { perObject } from '../per-object.js';
import type { Reach } from '../source/analysis/reach.js';
import type { KernelFacts } from '../source/facts.js';
import { whollyWritten, type KnownLaunch } from '../source/overwriting/overwritten.js';
import { isInteger } from '../source/syntax/types.js';
import { componentsIn } from './encode.js';
import { memoriesOf, memoryOf, type PassPlan } from './plan.js';

export function knownLaunch(plan: PassPlan, { parameters }: KernelFacts, withStated: boolean): KnownLaunch {
  const { global, local, offset } = plan.launch;
  const known: KnownLaunch = { global, local, offset, integers: {}, memories: {} };
  plan.arguments.forEach((argument, i) => {
    const { name, type } = parameters[i]!;
    const memory = memoryOf(plan, name)?.memory;
    const isTold = withStated || argument.origin !== 'stated';
    if (memory) known.memories[name] = { width: memory.width, height: memory.height, bytes: memory.bytes };
    else if (isTold && argument.kind === 'bytes' && 'scalar' in type && isInteger(type))
      known.integers[name] = componentsIn(argument.bytes, type).map(Number);
  });
  return known;
}

const KEPT_PROOFS = 8;
/** A table up to this size is cleared sooner than it is proved, and in a pipeline its size changes with each picture. */
const SHORT_TABLE_BYTES = 1 << 16;
const UNSIZED = { width: 0, height: 0, bytes: 0 };

const proofsOf = perObject((_: Reach) => new LRUCache<string, string[]>({ max: KEPT_PROOFS }));

const writtenBy = (reach: Reach, launch: KnownLaunch): string[] =>
  keptIn(proofsOf(reach), JSON.stringify(launch), () => whollyWritten(reach, launch));

export function markOverwritten(plan: PassPlan, kernel: KernelFacts, reach: Reach): PassPlan {
  const memories = memoriesOf(plan);
  const followsPass = memories.some(({ initial }) => initial.kind === 'earlier');
  const open = memories.filter(
    ({ name, initial, previous, carried, memory }) =>
      initial.kind === 'fill' &&
      !previous &&
      !carried &&
      !(followsPass && memory.dimensions === 1 && memory.bytes <= SHORT_TABLE_BYTES) &&
      // The proof knows only the coordinates of a plane.
      (memory.imageType ?? 'image2d_t') === 'image2d_t' &&
      plan.arguments.every((each) => !each.isRead || memoryOf(plan, each.name)?.name !== name),
  );
  // A proof that does without the stated numbers, and the other buffers' sizes, holds however those change.
  const isProved = (name: string) =>
    [false, true].some((withStated) => {
      const launch = knownLaunch(plan, kernel, withStated);
      for (const each of memories) if (!each.memory.image && !open.includes(each)) launch.memories[each.name] = UNSIZED;
      return writtenBy(reach, launch).includes(name);
    });
  const marked = plan.arguments.map((each) =>
    each.kind === 'memory' && open.includes(each) && isProved(each.name)
      ? { ...each, initial: { ...each.initial, overwritten: true as const } }
      : each,
  );
  return { ...plan, arguments: marked };
}
