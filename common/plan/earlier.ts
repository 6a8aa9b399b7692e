/** When a parameter can take an earlier pass's output as it lies on the device. */
import type { PictureBinding } from '../bindings/binding.js';
import { fail } from '../findings/failure.js';
import type { Parameter } from '../source/facts.js';
import { bufferOf, lanesOf, stepsOf } from './buffer-format.js';
import { leavesOf, type Layout } from './layout.js';
import type { Memory, PictureSource, PixelFormat } from './plan.js';
import { describeMemory } from './table.js';

/** Whether the same bytes mean the same samples in both. */
export const isAlike = (a: PixelFormat, b: PixelFormat): boolean =>
  a.sample === b.sample &&
  a.channels === b.channels &&
  a.stride === b.stride &&
  a.order === b.order &&
  a.planar === b.planar;

const describeLayout = (layout: Layout): string =>
  `${layout.size} ${leavesOf(layout)
    .map(({ offset, sample }) => `${offset} ${sample}`)
    .join()}`;

/**
 * A table is never converted. Nor is a picture that passes between the buffers of one source, unless the binding
 * asks for it: a pointer to scalars then gets all of its channels.
 */
export function takeAsItIs(element: Layout, binding: PictureBinding, source: PictureSource): Memory | undefined {
  const made = source.made!;
  const isAsked =
    binding.format.channels ??
    binding.format.sample ??
    binding.format.planar ??
    binding.range ??
    binding.rescaled ??
    source.channel;
  if (isAsked !== undefined || !made.element || (made.dimensions === 2 && !source.isSibling)) return undefined;
  if (describeLayout(made.element) === describeLayout(element)) return { ...made, element };
  const lanes = lanesOf(element);
  const isOneType = !made.records && lanes?.sample === made.format.sample && lanes.count === lanes.room;
  const size = made.dimensions === 1 ? [made.width] : [made.width, made.height, made.depth ?? 1];
  const memory = isOneType ? bufferOf(size, made.format, element) : undefined;
  return memory && (made.dimensions === 1 || lanes?.count !== 4 || stepsOf(made).pixel === 4) ? memory : undefined;
}

export function refuseTable({ name, spelling }: Parameter, made: Memory): never {
  return fail('binding-mismatch', {
    message: `${name} (${spelling}) cannot take a table of ${describeMemory(made)}: a table passes on as it is.`,
    fix: `Declare ${name} as a pointer to the type that the earlier pass writes, and bind it without a format.`,
  });
}
