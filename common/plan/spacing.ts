/** How far apart the samples of a pass's outputs lie. Where that cannot be known, they have no spacing. */
import { hasSameSides, type Shape, type Spacing } from '../picture.js';
import type { KernelFacts } from '../source/facts.js';
import {
  globalId,
  globalSize,
  imageSide,
  localSize,
  parameterValue,
  type IndexedAccess,
  type Indexing,
} from '../source/indexing/indexed-access.js';
import { coefficient, numberOf, symbolsOf, valueAt } from '../source/indexing/polynomial.js';
import { stepsOf } from './buffer-format.js';
import { sampleBytes } from './layout.js';
import { knownLaunch } from './overwritten.js';
import { inputOf, memoryOf, type Memory, type PassPlan } from './plan.js';

const AXES = ['x', 'y', 'z'] as const;

/** A longer step that is a plain number may be a row, whose length is written into the kernel. */
const MOST_PIXEL_BYTES = 32;

/** What one step of an id does in a picture. */
interface Move {
  axis: number;
  pixels: number;
}

function valuesOf(plan: PassPlan, kernel: KernelFacts): Map<string, number> {
  const { global, local, integers, memories } = knownLaunch(plan, kernel, true);
  const values = new Map<string, number>();
  global.forEach((size, i) => values.set(globalSize(i), size).set(localSize(i), local?.[i] ?? NaN));
  for (const [name, lanes] of Object.entries(integers))
    lanes.forEach((lane, i) => values.set(parameterValue(lanes.length > 1 ? `${name}.${i}` : name), lane));
  for (const [name, { width, height }] of Object.entries(memories))
    values.set(imageSide(name, 'width'), width).set(imageSide(name, 'height'), height);
  return values;
}

/** `step` counts bytes, or an image's pixels. A size that is halved in the kernel's text is not rounded there. */
function moveOf(step: number, isAlongRow: boolean, memory: Memory): Move {
  const { width, height, format, image } = memory;
  const pixels = Math.abs(step) / (image ? 1 : stepsOf(memory).pixel * sampleBytes(format.sample));
  const isWhole = (length: number, slack: number) =>
    length > 1 && pixels > length - slack && Math.abs(pixels / length - Math.round(pixels / length)) < slack / length;
  const axis = isAlongRow ? 0 : isWhole(width * height, width + height) && height > 1 ? 2 : Number(isWhole(width, 1));
  return { axis, pixels: axis ? Math.round(pixels / (axis === 1 ? width : width * height)) : pixels };
}

/** What an id does in each access that follows it. It may go through a quotient, or wrap around in a remainder. */
function movesOf(
  accesses: IndexedAccess[],
  id: string,
  memory: Memory,
  { splits }: Indexing,
  valueOf: (name: string) => number,
): Move[] {
  const ways = splits.flatMap(({ dividend, divisor, quotient, remainder }) => {
    const per = valueAt(coefficient(dividend, id), valueOf);
    return per === 0
      ? []
      : [
          { name: quotient, per: per / valueAt(divisor, valueOf) },
          { name: remainder, per },
        ];
  });
  return accesses.flatMap(({ offset }) => {
    const { name, per } = [{ name: id, per: 1 }, ...ways].find((way) => symbolsOf(offset).includes(way.name)) ?? {};
    if (!name) return [];
    const step = coefficient(offset, name);
    const isAlongRow = !symbolsOf(step).length && (id === globalId(0) || numberOf(step)! <= MOST_PIXEL_BYTES);
    const { axis, pixels } = moveOf(valueAt(step, valueOf), isAlongRow, memory);
    return { axis, pixels: pixels * Math.abs(per!) };
  });
}

const agreed = ([first, ...others]: Move[]): Move | undefined =>
  others.every(({ axis, pixels }) => axis === first!.axis && pixels === first!.pixels) ? first : undefined;

/** The spacing along each axis of an output that the kernel's steps show: NaN where they rest on what is not known. */
function spacingBySteps(plan: PassPlan, kernel: KernelFacts, indexing: Indexing, output: string, from: Spacing) {
  const shown: (number | undefined)[] = [];
  const input = inputOf(plan);
  if (!input || plan.launch.global.length === 1) return shown;
  const values = valuesOf(plan, kernel);
  const valueOf = (name: string) => values.get(name) ?? NaN;
  const reads = indexing.accesses.filter(({ parameter, mode }) => parameter === input.name && mode === 'read');
  const writes = indexing.accesses.filter(({ parameter, mode }) => parameter === output && mode !== 'read');
  for (const id of [0, 1, 2].slice(0, plan.takesVolume ? 3 : 2).map(globalId)) {
    const written = agreed(movesOf(writes, id, memoryOf(plan, output)!.memory, indexing, valueOf));
    const moves = movesOf(reads, id, input.memory, indexing, valueOf);
    const read = agreed(moves);
    if (!written?.pixels) continue;
    if (read) shown[written.axis] = ((from[AXES[read.axis]!] ?? NaN) * read.pixels) / written.pixels;
    // A warp works out in floating point where it reads.
    else if (reads.length && !moves.length) shown[written.axis] = NaN;
  }
  return shown;
}

function spacingOf([x, y, z]: readonly (number | undefined)[], { unit }: Spacing): Spacing | undefined {
  const isKnown = (length: number | undefined): length is number => Number.isFinite(length) && length! > 0;
  return isKnown(x) && isKnown(y) ? { x, y, ...(isKnown(z) && { z }), unit } : undefined;
}

export interface SpacingFacts {
  kernel: KernelFacts;
  /** The picture that the pass works on, and the one that its step is fed. */
  input?: Shape;
  fed?: Shape;
  /** Of its `// @spacing` line. */
  stated?: readonly number[];
  /** Only asked for a picture that has a spacing. */
  indexing(): Indexing | undefined;
}

export function spacingOfOutput(plan: PassPlan, output: string, facts: SpacingFacts): Spacing | undefined {
  const { kernel, input, fed, stated } = facts;
  const { width, height, depth = 1, dimensions } = memoryOf(plan, output)!.memory;
  if (dimensions === 1) return undefined;
  const hasSize = (shape?: Shape) => shape?.width === width && shape.height === height;
  const zOf = (shape?: Shape) => ((shape?.depth ?? 1) === depth ? shape?.spacing?.z : undefined);
  if (stated) {
    const [x, y = x, z = zOf(fed)] = stated;
    return fed?.spacing && spacingOf([x, y, z], fed.spacing);
  }
  // A source may go through pictures of other sizes, and come back to the one that it was fed.
  if (!input?.spacing)
    return fed?.spacing && hasSize(fed) && !hasSize(input)
      ? spacingOf([fed.spacing.x, fed.spacing.y, zOf(fed)], fed.spacing)
      : undefined;
  const { spacing } = input;
  const indexing = facts.indexing();
  const [x, y, z = zOf(input)] = indexing ? spacingBySteps(plan, kernel, indexing, output, spacing) : [];
  return spacingOf(hasSize(input) ? [x ?? spacing.x, y ?? spacing.y, z] : [x, y, z], spacing);
}

/** An output lies where the step's picture does, if it has the same grid. */
export function affineOfOutput(plan: PassPlan, output: string, spacing?: Spacing, fed?: Shape): Shape['affine'] {
  const { memory } = memoryOf(plan, output)!;
  const isAlike = (['x', 'y', 'z'] as const).every((axis) => spacing?.[axis] === fed?.spacing?.[axis]);
  return fed && memory.dimensions > 1 && isAlike && hasSameSides({ ...fed, depth: 1, ...memory }, fed)
    ? fed.affine
    : undefined;
}
