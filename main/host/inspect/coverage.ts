/** Says which parts of an output were never written, and whether the launch or the kernel is to blame. */
import { note, warning, type Finding } from '../../../common/findings/finding.js';
import { pixelBytes, pixelsIn } from '../../../common/plan/buffer-format.js';
import { highestDimension } from '../../../common/plan/infer.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import { memoryOf } from '../../../common/plan/plan.js';
import { showSizes } from '../../../common/sizes.js';
import type { Parameter } from '../../../common/source/facts.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import type { Result } from './results.js';
import { compareFills, isFilled, type Area, type Comparison, type FilledResult } from './unwritten.js';
import { keepMask } from './variant.js';

/** An unwritten frame up to this wide is what a neighbourhood filter leaves on purpose. */
const WIDEST_BORDER = 32;

export const parameterOf = ({ kernel }: ReadyPass, { name }: Result): Parameter =>
  kernel.parameters.find((each) => each.name === name)!;

/** At the output's first store, and at its row in the table. */
export function placeOf(pass: ReadyPass, result: Result) {
  const { name, place, usage } = parameterOf(pass, result);
  return { ...(usage.writes[0] ?? place), argument: name };
}

function repeats(bytes: Uint8Array, pattern: Uint8Array, from: number, to: number): boolean {
  const part = Buffer.from(bytes.buffer, bytes.byteOffset + from, Math.max(0, to - from));
  // Bytes that start with the pattern and equal themselves one pattern later are all pattern.
  const [head, rest] = [part.subarray(0, pattern.length), part.subarray(pattern.length)];
  return !part.length || (head.equals(pattern) && rest.equals(part.subarray(0, rest.length)));
}

/** Of the pixels in this range. */
function holdsFill({ bytes, fill, memory }: FilledResult, from: number, to: number): boolean {
  const { width, height, format } = memory;
  if (!format.planar) return repeats(bytes, fill, from * pixelBytes(format), to * pixelBytes(format));
  const [size, area] = [sampleBytes(format.sample), width * height];
  for (let z = Math.floor(from / area); z * area < to; z++) {
    const [first, end] = [Math.max(0, from - z * area), Math.min(area, to - z * area)];
    for (let plane = 0; plane < format.channels; plane++) {
      const start = (z * format.stride + plane) * area;
      if (
        !repeats(bytes, fill.subarray(plane * size, (plane + 1) * size), (start + first) * size, (start + end) * size)
      )
        return false;
    }
  }
  return true;
}

/** Whether the launch stops short of pixels. Taken as one work-item a pixel, all of those must still hold the fill. */
function isFillBeyondLaunch({ plan: { launch, slices = 1 }, kernel }: ReadyPass, result: FilledResult): boolean {
  const { width, height, depth = 1, dimensions } = result.memory;
  const [right = 1, bottom = 1, deepest = 1] = launch.global.map((size, i) => size + (launch.offset?.[i] ?? 0));
  if (dimensions === 1 || !kernel.dimensions.globalId) return false;
  if (launch.covering) return launch.covering.sizes.some((size, i) => (launch.global[i] ?? 1) < size);
  const pixels = pixelsIn(result.memory) / slices;
  if (highestDimension(kernel) === 0) return right < pixels && holdsFill(result, right, pixels);
  const back = slices === 1 && highestDimension(kernel) === 2 ? deepest : depth;
  if (right >= width && bottom >= height && back >= depth) return false;
  for (let row = 0; row < height * depth; row++) {
    const from = row % height < bottom && row < back * height ? Math.min(right, width) : 0;
    if (!holdsFill(result, row * width + from, (row + 1) * width)) return false;
  }
  return true;
}

/** The width of the frame, if the area is exactly one: around each slice, or around the whole volume. */
function borderOf({ mask: { width, height, depth = 1, data }, pixels }: Area): number | undefined {
  const border = data.subarray(((depth >> 1) * height + (height >> 1)) * width).indexOf(0);
  const inside = (width - 2 * border) * (height - 2 * border);
  const isFrame = [depth, depth - 2 * border].some((slices) => pixels === width * height * depth - inside * slices);
  return border > 0 && border <= WIDEST_BORDER && isFrame && data[0] && data.at(-1) ? border : undefined;
}

function explainUnwritten(pass: ReadyPass, result: FilledResult, area: Area, channels: number[]): Finding {
  const { name, memory } = result;
  const { pixels, bounds } = area;
  const total = pixelsIn(memory);
  const isPicture = memory.dimensions === 2;
  const mask = isPicture ? keepMask(pass, `${name} unwritten`, [area.mask]) : undefined;
  const details = { ...placeOf(pass, result), count: pixels, pixels: mask };
  const isPartial = !memory.records && channels.length < memory.format.channels;
  if (pixels === total && !isPartial) {
    const hasStore = parameterOf(pass, result).usage.writes.length > 0;
    // A kernel that stores only its hits may well have none, and then a fill that the user chose is the answer.
    const isMeant = hasStore && (!isPicture || result.fill.some(Boolean));
    return (isMeant ? note : warning)('output-never-written', {
      message: `Nothing is stored in ${name}: ${hasStore ? 'no work-item gets as far as a store that lands in it' : 'the kernel has no store to it'}.`,
      fix: hasStore
        ? 'Look at the conditions before the store, and at the sizes that they compare with.'
        : `Store the result in ${name}.`,
      ...details,
    });
  }
  const border = borderOf(area);
  const share = `${pixels} of ${name}'s ${total} ${memory.depth ? 'voxels' : isPicture ? 'pixels' : 'elements'}`;
  if (!border && !isPartial && isFillBeyondLaunch(pass, result)) {
    const sides = (['width', 'height', 'depth'] as const).slice(0, memory.depth && !pass.slices ? 3 : 2);
    const value =
      pass.plan.launch.covering?.text ??
      sides.map((side) => `${side}(${name})`).join(highestDimension(pass.kernel) === 0 ? ' * ' : ', ');
    return warning('launch-leaves-output', {
      message: `The global size ${showSizes(pass.plan.launch.global)} does not reach all of ${showSizes(sides.map((side) => memory[side]!))}: ${share} are never written.`,
      fix: `Launch over ${value}, rounded up if need be. The global size counts work-items, not work-groups. Or bind ${name} to a smaller output(…).`,
      ...details,
      launch: 'global',
      remedy: { label: `Launch over all of ${name}`, kind: 'launch', field: 'global', value },
    });
  }
  const axes = memory.depth ? 3 : 2;
  const [corner, size] = [
    [bounds.x, bounds.y, bounds.z],
    [bounds.width, bounds.height, bounds.depth],
  ];
  const where = isPicture
    ? `within ${showSizes(size.slice(0, axes))} at (${corner.slice(0, axes).join(', ')})`
    : `from index ${bounds.x}`;
  return note('output-never-written', {
    message: `${isPartial ? `Channel ${channels.join(' and ')} of ${share} is` : `${share} are`} never written: ${border ? `a border ${border} wide` : where}.`,
    ...details,
  });
}

function explainChanged(pass: ReadyPass, result: FilledResult, area: Area): Finding {
  const { name } = result;
  const pixels = result.memory.dimensions === 2 ? keepMask(pass, `${name} changed`, [area.mask]) : undefined;
  const details = { ...placeOf(pass, result), count: area.pixels, pixels };
  const [read] = parameterOf(pass, result).usage.reads;
  if (read) {
    return note('output-depends-on-memory', {
      message: `${area.pixels} values of ${name} change with what it held before the launch.`,
      fix: `Write each element before reading it. Or clear ${name} in your own host code, as Kernelscope does.`,
      ...details,
      ...read,
    });
  }
  // Slots that are handed out by an atomic counter come in any order.
  const usesAtomics = Object.keys(pass.kernel.builtins).some((builtin) => builtin.startsWith('atom'));
  return (usesAtomics ? note : warning)('output-varies', {
    message: `Two runs with the same arguments gave different results at ${area.pixels} values of ${name}.`,
    ...details,
  });
}

function explain(pass: ReadyPass, result: FilledResult, { unwritten, channels, changed }: Comparison): Finding[] {
  return [
    ...(unwritten ? [explainUnwritten(pass, result, unwritten, channels)] : []),
    ...(changed ? [explainChanged(pass, result, changed)] : []),
  ];
}

function isOverwritten({ plan }: ReadyPass, { argument }: Result): boolean {
  const { initial } = memoryOf(plan, argument)!;
  return initial.kind === 'fill' && initial.overwritten === true;
}

/** For every run. The second launch is only paid for where the first one's result gives cause. */
export async function checkSuspectCoverage(pass: ReadyPass, results: Result[]): Promise<Finding[]> {
  const suspects = results
    .filter(isFilled)
    .filter((result) => !parameterOf(pass, result).usage.reads.length)
    .filter((result) => !isOverwritten(pass, result))
    .filter((result) => holdsFill(result, 0, pixelsIn(result.memory)) || isFillBeyondLaunch(pass, result));
  const comparisons = await compareFills(pass, suspects);
  return suspects.flatMap((result, i) => explain(pass, result, comparisons[i]!));
}

export async function checkAllCoverage(pass: ReadyPass, results: Result[]): Promise<Finding[]> {
  const filled = results.filter(isFilled);
  const accumulates = (result: Result) => parameterOf(pass, result).usage.accumulates;
  // Another fill would send a counter that hands out indices out of bounds.
  const compared = filled.filter((result) => !accumulates(result));
  const comparisons = await compareFills(pass, compared);
  const sums = filled.filter(accumulates).map((result) =>
    note('output-accumulates', {
      message: `The kernel adds to what ${result.name} holds, which Kernelscope fills before each run.`,
      fix: `Fill ${result.name} before each launch in your own host code too: new memory holds anything.`,
      ...placeOf(pass, result),
    }),
  );
  return [...compared.flatMap((result, i) => explain(pass, result, comparisons[i]!)), ...sums];
}
