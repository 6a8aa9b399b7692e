/** A pass that is written for a plane runs on each slice of a volume: what it sees of one, and what they all come to. */
import { fail } from '../findings/failure.js';
import { bytesFor } from './buffer-format.js';
import { memoriesOf, memoryOf, type Memory, type PassPlan, type PictureSource } from './plan.js';
import { describeMemory } from './table.js';
import type { Upstream } from './upstream.js';

export interface SliceView extends Upstream {
  /** The slices of each volume and table whose values, or whose rows, have been asked for. */
  counts: Set<number>;
}

function sliceOfMemory({ depth, sliceRows, ...plane }: Memory, slice: number): Memory {
  const memory = { ...plane, width: sliceRows?.[slice] ?? plane.width };
  return { ...memory, bytes: bytesFor(memory) };
}

export function sliceOf(source: PictureSource, slice: number): PictureSource {
  const { made } = source;
  const { depth = 1, ...shape } = source.shape;
  const slices = made?.sliceRows?.length ?? depth;
  if (slices === 1) return source;
  const part = made && sliceOfMemory(made, slice);
  return { ...source, slices, made: part, shape: { ...shape, width: part?.width ?? shape.width } };
}

export function sliceView(upstream: Upstream): SliceView {
  const { fed, original, slice = 0 } = upstream;
  const counts = new Set<number>();
  const output = (name: string) => sliceOf(upstream.output(name), slice);
  return {
    ...upstream,
    counts,
    fed: fed && sliceOf(fed, slice),
    original: original && sliceOf(original, slice),
    output(name) {
      const source = output(name);
      if (source.slices && source.made?.dimensions === 1) counts.add(source.slices);
      return source;
    },
    element(name, index, member) {
      const { slices } = output(name);
      if (slices) counts.add(slices);
      return upstream.element(name, index, member, slices && slice);
    },
  };
}

/** Undefined for a pass that takes no part of a volume. `input` is the picture that it works on. */
export function countSlices(plan: PassPlan, input: PictureSource | undefined, asked: Iterable<number>) {
  const taken = memoriesOf(plan).map(({ initial }) => ('source' in initial ? initial.source.slices : undefined));
  const makesPicture = plan.outputs.some(({ argument }) => memoryOf(plan, argument)!.memory.dimensions === 2);
  const counts = [...new Set([makesPicture ? input?.slices : undefined, ...taken, ...asked])].filter(Boolean);
  if (counts.length < 2) return counts[0];
  return fail('slices-differ', {
    message: `${plan.kernel} runs on each slice, and takes volumes of ${counts.join(' and ')} slices.`,
    fix: 'Give it volumes of one depth. A single plane goes with all slices.',
  });
}

/** The buffer that gathers what each slice has left in an output. */
function joinedMemory(name: string, slices: readonly Memory[]): Memory {
  const { image, imageType, ...first } = slices[0]!;
  const rows = slices.map(({ width }) => width);
  const isTable = first.dimensions === 1;
  const odd = slices.find(
    (each) => describeMemory({ ...each, ...(isTable && { width: first.width }) }) !== describeMemory(first),
  );
  if (odd) {
    fail('slices-differ', {
      message: `${name} is ${describeMemory(first)} in slice 0 and ${describeMemory(odd)} in slice ${slices.indexOf(odd)}, which make no volume.`,
      fix: 'Give it one size in all slices, or run on one slice.',
    });
  }
  const joined = isTable
    ? { ...first, width: rows.reduce((a, b) => a + b), sliceRows: rows }
    : { ...first, depth: (first.depth ?? 1) * slices.length };
  return { ...joined, bytes: bytesFor(joined) };
}

/** Where a slice starts, among the pixels of a volume or the rows of a gathered table. */
export const firstPixelOf = ({ width, height, sliceRows }: Memory, slice: number): number =>
  sliceRows ? sliceRows.slice(0, slice).reduce((a, b) => a + b, 0) : slice * width * height;

export interface SlicedPlan {
  readonly plan: PassPlan;
  readonly slices?: readonly { readonly plan: PassPlan }[];
}

/** What an argument's memory comes to once all slices have run. */
export function madeBy({ plan, slices }: SlicedPlan, argument: string): Memory {
  const memoryIn = (each: PassPlan) => memoryOf(each, argument)!.memory;
  return slices
    ? joinedMemory(
        argument,
        slices.map((each) => memoryIn(each.plan)),
      )
    : memoryIn(plan);
}
