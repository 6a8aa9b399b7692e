/** Marks the outputs that need no clearing, since the launch writes all of each and nothing reads them. */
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

function knownLaunch(plan: PassPlan, { parameters }: KernelFacts): KnownLaunch {
  const { global, local, offset } = plan.launch;
  const known: KnownLaunch = { global, local, offset, integers: {}, memories: {} };
  plan.arguments.forEach((argument, i) => {
    const { name, type } = parameters[i]!;
    const memory = memoryOf(plan, name)?.memory;
    if (memory) known.memories[name] = { width: memory.width, height: memory.height, bytes: memory.bytes };
    else if (argument.kind === 'bytes' && 'scalar' in type && isInteger(type))
      known.integers[name] = integersIn(argument.bytes, type);
  });
  return known;
}

/** A slider moves many times over one launch. */
const proofs = new WeakMap<Reach, { key: string; written: string[] }>();

export function markOverwritten(plan: PassPlan, kernel: KernelFacts, reach: Reach): PassPlan {
  const isUnread = (name: string) =>
    plan.arguments.every((each) => !each.isRead || memoryOf(plan, each.name)?.name !== name);
  const launch = knownLaunch(plan, kernel);
  const key = JSON.stringify(launch);
  let proof = proofs.get(reach);
  if (proof?.key !== key) proofs.set(reach, (proof = { key, written: whollyWritten(reach, launch) }));
  const { written } = proof;
  const marked = plan.arguments.map((each) =>
    each.kind === 'memory' &&
    each.initial.kind === 'fill' &&
    !each.previous &&
    written.includes(each.name) &&
    isUnread(each.name)
      ? { ...each, initial: { ...each.initial, overwritten: true as const } }
      : each,
  );
  return { ...plan, arguments: marked };
}
