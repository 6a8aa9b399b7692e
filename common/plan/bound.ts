/** What a guarded copy of a kernel has to know of its arguments. */
import type { SamplerSettings } from '../source/facts.js';
import { memoryOf, type PassPlan } from './plan.js';

export function bytesBoundTo(plan: PassPlan, name: string): number {
  const argument = plan.arguments.find((each) => each.name === name);
  if (argument?.kind === 'same' && argument.part) return argument.part.count;
  return argument?.kind === 'local' ? argument.bytes : (memoryOf(plan, name)?.memory.bytes ?? 0);
}

export const samplersOf = (plan: PassPlan): Record<string, SamplerSettings> =>
  Object.fromEntries(plan.arguments.flatMap((each) => (each.kind === 'sampler' ? [[each.name, each.settings]] : [])));
