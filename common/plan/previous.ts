/** `previous(dst)`: memory like that output's, which changes places with it. */
import type { PictureBinding, SampleWord } from '../bindings/binding.js';
import { fail } from '../findings/failure.js';
import { isAlike } from './earlier.js';
import { isFloatSample } from './layout.js';
import { planPicture, type MemoryWish } from './memory.js';
import type { PictureSource, PlannedMemory, PlannedValue } from './plan.js';

export interface Start {
  binding: PictureBinding;
  source: PictureSource;
}

function refuse(message: string, name: string): never {
  return fail('binding-mismatch', {
    message,
    fix: `Bind ${name} to output, and declare both parameters with one type, so that they can change places.`,
  });
}

export function refuseOtherPass(output: string): never {
  return fail('binding-mismatch', {
    message: `previous(${output}) is an output of the round before, and this pass is in no loop.`,
    fix: `Put the passes between // @loop and // @endloop, or bind ${output} itself.`,
  });
}

/** The start in the output's format, with the values that the kernel would have seen in its own. */
function planStart(wish: MemoryWish, { binding, source }: Start, { memory: { format } }: PlannedMemory): PlannedMemory {
  const plain = planPicture(wish, binding, source);
  if (isAlike(plain.memory.format, format) && plain.memory.format.normalized === format.normalized) return plain;
  const sample = (format.normalized ? format.sample.replace('u', 'unorm') : format.sample) as SampleWord;
  const range = binding.range ?? (plain.memory.format.normalized && isFloatSample(format.sample) ? 'unit' : undefined);
  return planPicture(
    wish,
    { ...binding, packed: false, format: { channels: format.order, sample, planar: format.planar }, range },
    source,
  );
}

/** Without a start it first holds the output's fill. */
export function planPrevious(wish: MemoryWish, name: string, output: PlannedValue, start?: Start): PlannedMemory {
  if (output.kind !== 'memory' || output.initial.kind !== 'fill' || (output.previous ?? output.carried)) {
    refuse(`previous(${name}) needs ${name} to be an output of this pass.`, name);
  }
  const { memory } = output;
  const planned = start ? planStart(wish, start, output) : output;
  const fits =
    wish.element?.size === memory.element?.size &&
    isAlike(planned.memory.format, memory.format) &&
    planned.memory.width === memory.width &&
    planned.memory.height === memory.height &&
    planned.memory.depth === memory.depth;
  if (!fits) refuse(`${wish.parameter.name} and ${name} differ in type or size.`, name);
  const initial = planned.initial.kind === 'fill' ? { ...planned.initial, overwritten: undefined } : planned.initial;
  return { kind: 'memory', memory, initial, previous: name };
}
