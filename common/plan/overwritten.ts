/** Marks the outputs that need no clearing, since the launch writes all of each and nothing reads them. */
import { LRUCache } from 'lru-cache';
import type { Reach } from '../source/analysis/reach.js';
import type { KernelFacts } from '../source/facts.js';
import { whollyWritten, type KnownLaunch } from '../source/overwriting/overwritten.js';
import { isInteger, lengthOf, SCALAR_BYTES, type Arithmetic } from '../source/syntax/types.js';
import { memoryOf, type PassPlan } from './plan.js';

function integersIn(bytes: Uint8Array, type: Arithmetic): number[] {
  const size = SCALAR_BYTES[type.scalar];
  return Array.from({ length: lengthOf(type) }, (_, lane) => {
    const bits = bytes
      .subarray(lane * size, (lane + 1) * size)
      .reduceRight((all, byte) => (all << 8n) | BigInt(byte), 0n);
    return Number(type.scalar.startsWith('u') ? bits : BigInt.asIntN(8 * size, bits));
  });
}

export function knownLaunch(plan: PassPlan, { parameters }: KernelFacts, withStated: boolean): KnownLaunch {
  const { global, local, offset } = plan.launch;
  const known: KnownLaunch = { global, local, offset, integers: {}, memories: {} };
  plan.arguments.forEach((argument, i) => {
    const { name, type } = parameters[i]!;
    const memory = memoryOf(plan, name)?.memory;
    const isTold = withStated || argument.origin !== 'stated';
    if (memory) known.memories[name] = { width: memory.width, height: memory.height, bytes: memory.bytes };
    else if (isTold && argument.kind === 'bytes' && 'scalar' in type && isInteger(type))
      known.integers[name] = integersIn(argument.bytes, type);
  });
  return known;
}

const KEPT_PROOFS = 8;
const proofs = new WeakMap<Reach, LRUCache<string, string[]>>();

function writtenBy(reach: Reach, launch: KnownLaunch): string[] {
  const kept = proofs.get(reach) ?? new LRUCache<string, string[]>({ max: KEPT_PROOFS });
  const key = JSON.stringify(launch);
  const written = kept.get(key) ?? whollyWritten(reach, launch);
  proofs.set(reach, kept.set(key, written));
  return written;
}

export function markOverwritten(plan: PassPlan, kernel: KernelFacts, reach: Reach): PassPlan {
  const isUnread = (name: string) =>
    plan.arguments.every((each) => !each.isRead || memoryOf(plan, each.name)?.name !== name);
  // A proof that does without the stated numbers holds wherever a slider is moved.
  const isProved = (name: string) =>
    [false, true].some((withStated) => writtenBy(reach, knownLaunch(plan, kernel, withStated)).includes(name));
  const marked = plan.arguments.map((each) =>
    each.kind === 'memory' &&
    each.initial.kind === 'fill' &&
    !each.previous &&
    !each.carried &&
    // The proof knows only the coordinates of a plane.
    (each.memory.imageType ?? 'image2d_t') === 'image2d_t' &&
    isUnread(each.name) &&
    isProved(each.name)
      ? { ...each, initial: { ...each.initial, overwritten: true as const } }
      : each,
  );
  return { ...plan, arguments: marked };
}
