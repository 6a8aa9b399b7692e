/** Holds a launch's sizes and its memories' flags against what its work-items do. */
import { counted } from '../../digits.js';
import { groupBy } from '../../maps.js';
import { showSizes } from '../../sizes.js';
import type { Parameter } from '../../source/facts.js';
import { bytesOf, isArithmetic, SCALAR_BYTES, targetOf } from '../../source/syntax/types.js';
import { flagsIn } from '../format/constants.js';
import type { Touch } from '../trace/evaluation.js';
import { footprintOf, goes, type Footprint, type Range } from '../trace/footprint.js';
import { memoryArgument, settingOf, type CapturedLaunch, type Objects } from '../trace/objects.js';
import type { Mention, Telling } from './telling.js';

/** Kernels load a whole vector where they need a part of it, and drivers round allocations up. */
const HARMLESS_READ_BYTES = 16;

const verbOf = (touch: Touch) => (goes(touch, 'write') ? 'writes' : 'reads');
const endOf = ({ offset = 0, bytes }: Touch) => offset + bytes;

/** Whether `given` is `needed` divided by the size of an element or a sample, give or take a last row's padding. */
export function unitMissing({ type }: Parameter, given: number, needed: number): number | undefined {
  const element = targetOf(type);
  const sample = element && isArithmetic(element) ? SCALAR_BYTES[element.scalar] : undefined;
  return [element && bytesOf(element), sample].find(
    (unit = 1) => unit > 1 && Math.abs((given * unit) / needed - 1) < 0.1,
  );
}

class LaunchCheck {
  private readonly launched: Mention;
  private readonly kernel: string;

  constructor(
    private readonly telling: Telling,
    private readonly launch: CapturedLaunch,
    private readonly footprint: Footprint,
  ) {
    this.launched = [launch.call, 'the launch'];
    this.kernel = launch.kernel.name;
  }

  private where({ node }: Touch): string {
    const { file, line } = this.footprint.source.reach.place(node);
    return `${file}:${line}`;
  }

  checkBounds(parameter: Parameter, index: number): void {
    const { telling, launch, kernel } = this;
    const { name, type } = parameter;
    const memory = memoryArgument(telling.objects, launch, index);
    const isLocal = type.kind === 'pointer' && type.space === 'local';
    const size = isLocal ? settingOf(telling.objects, launch, index)?.size : memory?.bytes;
    const touches = this.footprint.touchesOf(index).filter(({ isSure }) => isSure);
    const origin: Mention = memory ? [memory.made, `${name} is created`] : [launch.arguments[index], `${name} is set`];
    if (touches[0]?.isNull) {
      telling.tell('error', 'argument-contradicts-kernel', origin, {
        message: `${name} is NULL, and ${kernel} ${verbOf(touches[0])} it at ${this.where(touches[0])}.`,
        fix: 'Pass the address of a cl_mem, and see that creating it has succeeded.',
        also: [this.launched],
        argument: name,
      });
      return;
    }
    const excess = (touch: Touch) =>
      Math.max(endOf(touch) - size!, -(touch.offset ?? 0)) -
      (isLocal || goes(touch, 'write') ? 0 : HARMLESS_READ_BYTES);
    const [worst] = touches
      .filter((each) => each.offset !== undefined && excess(each) > 0)
      .sort((a, b) => excess(b) - excess(a));
    if (!worst || size === undefined) return;
    const unit = unitMissing(parameter, size, endOf(worst));
    const reached = memory?.image
      ? `outside the ${showSizes(memory.image.sizes.filter((side, i) => i < 2 || side > 1))} pixels of ${name}`
      : `byte ${worst.offset! < 0 ? worst.offset : endOf(worst) - 1} of ${name}, which has ${size} bytes`;
    const message = `Work-item ${worst.ids.join(', ')} of ${kernel} ${verbOf(worst)} ${reached} (${this.where(worst)}).`;
    if (unit) {
      telling.tell('error', 'sized-in-elements', origin, {
        message: `${message} ${size} is the number of its elements, and each takes ${unit} bytes.`,
        fix: `Give the size in bytes: ${size} × ${unit} = ${size * unit}.`,
        also: [this.launched],
        argument: name,
      });
      return;
    }
    const { global, offset } = launch;
    const shift = offset.some(Boolean) ? ` from the offset ${offset.join(', ')}` : '';
    telling.tell('error', 'memory-too-small', this.launched, {
      message: `${message} The global size is ${showSizes(global)}${shift}.`,
      fix: `Make the size of ${name}, the sizes that are passed as arguments and the global size agree, and have the kernel return past the edge.`,
      also: [origin, ...this.boundsSet()],
      argument: name,
    });
  }

  private boundsSet(): Mention[] {
    return this.footprint.source.facts.parameters.flatMap(({ name, boundsGlobalId }, i): Mention[] =>
      boundsGlobalId ? [[this.launch.arguments[i], `${name} is set`]] : [],
    );
  }

  checkFlags({ name }: Parameter, index: number): void {
    const memory = memoryArgument(this.telling.objects, this.launch, index);
    const [flag] = flagsIn(memory?.flags, 'CL_MEM_READ_ONLY', 'CL_MEM_WRITE_ONLY');
    const direction = flag === 'CL_MEM_READ_ONLY' ? 'write' : 'read';
    const touches = this.footprint.touchesOf(index);
    const touch = flag && touches.find((each) => goes(each, direction));
    if (!touch) return;
    const isBoth = touches.some((each) => goes(each, direction === 'read' ? 'write' : 'read'));
    const right = isBoth ? 'READ_WRITE' : direction === 'read' ? 'READ_ONLY' : 'WRITE_ONLY';
    this.telling.tell('warning', 'flags-contradict-kernel', [memory!.made, `${name} is created`], {
      message: `${this.kernel} ${direction}s ${name} (${this.where(touch)}), which is created ${flag}. What happens is undefined.`,
      fix: `Create it with CL_MEM_${right}: the flags say what kernels do, not what the host does. Or see whether two arguments have changed places.`,
      also: [[this.launch.arguments[index], `${name} is set`], this.launched],
      argument: name,
    });
  }

  /** Whether the work-item with this id, which is not launched, would write inside its memory. */
  private isMissed(dimension: number, id: number): boolean {
    const writes = this.footprint.along(dimension, id)?.touches.filter((each) => goes(each, 'write')) ?? [];
    const bytes = ({ parameter }: Touch) => memoryArgument(this.telling.objects, this.launch, parameter)?.bytes ?? 0;
    return writes.some((each) => each.isSure && each.offset !== undefined && endOf(each) <= bytes(each));
  }

  /** A loop may stride by a size that is built into the kernel. */
  private isDoneBy(dimension: number, launched: number, missed: number): boolean {
    const [done, left] = [launched, missed].map((id) =>
      this.footprint
        .along(dimension, id)!
        .touches.filter(
          (each) => goes(each, 'write') && memoryArgument(this.telling.objects, this.launch, each.parameter),
        ),
    );
    return left!.every(({ parameter, offset }) =>
      done!.some((each) => each.parameter === parameter && (each.offset ?? offset) === offset),
    );
  }

  checkOffset(dimension: number): boolean {
    const { global, offset } = this.launch;
    const [size = 1, shift = 0] = [global[dimension], offset[dimension]];
    if (!shift || this.footprint.source.facts.dimensions.globalOffset) return false;
    if (!this.isMissed(dimension, 0) || !this.isMissed(dimension, size - 1)) return false;
    const guard = this.footprint.guardOf(dimension);
    const overshoots = guard ? guard.to <= size : !this.isMissed(dimension, shift + size - 1);
    if (!overshoots) return false;
    this.telling.tell('warning', 'stray-offset', this.launched, {
      message: `The offset ${offset.join(', ')} makes get_global_id(${dimension}) of ${this.kernel} run from ${shift} to ${shift + size - 1}, so it skips the first ${shift} and runs past the edge.`,
      fix: 'Pass NULL for the offset. In the C++ API the argument before the global size is the offset, not the number of dimensions as in C’s.',
    });
    return true;
  }

  checkCoverage(dimension: number): void {
    const { global, local, offset } = this.launch;
    const { dimensions } = this.footprint.source.facts;
    const asks = (...names: (keyof typeof dimensions)[]) => names.some((name) => dimensions[name]?.includes(dimension));
    const reached = (global[dimension] ?? 1) + (offset[dimension] ?? 0);
    if (!asks('globalId', 'groupId') || asks('globalSize', 'groups') || !this.isMissed(dimension, reached)) return;
    const needed = this.footprint.guardOf(dimension)?.to;
    if (!needed || needed <= reached || !this.isMissed(dimension, needed - 1)) return;
    const group = local?.[dimension] ?? 1;
    if (this.isDoneBy(dimension, (needed - 1) % reached, needed - 1)) return;
    const [why, fix] =
      dimension >= global.length
        ? [`The launch has only ${counted(global.length, 'dimension')}.`, `Launch in ${dimension + 1} dimensions.`]
        : group > 1 && Math.ceil(needed / group) === reached
          ? ['That is the number of work-groups.', `The global size counts work-items: give ${reached * group}.`]
          : needed - reached < group
            ? [`It is rounded down to the local size ${group}.`, `Round it up, to ${reached + group}.`]
            : global.includes(needed)
              ? ['The sizes seem to have changed places.', 'Dimension 0 is x, the width, and dimension 1 is y.']
              : [`The global size is ${showSizes(global)}.`, `Launch at least ${needed} work-items in that dimension.`];
    this.telling.tell('warning', 'launch-leaves-output', this.launched, {
      message: `${this.kernel} handles ids up to ${needed - 1} in dimension ${dimension}, and gets only ${reached} work-items there, so the rest is never computed. ${why}`,
      fix,
      also: this.boundsSet(),
    });
  }
}

/** Launches of one kernel on the same memory that start in different places may each do a part. */
function partsAmong(objects: Objects, launches: CapturedLaunch[]): Set<CapturedLaunch> {
  const byMemory = groupBy(launches, (launch) =>
    launch.arguments
      .map((_, i) => footprintOf(objects, launch)?.rangeOf(i, 'write') && memoryArgument(objects, launch, i)?.root)
      .join(),
  );
  const startsOf = (group: CapturedLaunch[]) =>
    new Set(group.map((each) => `${each.offset.join()} ${writtenBy(objects, each)}`));
  return new Set([...byMemory.values()].filter((group) => startsOf(group).size > 1).flat());
}

function writtenBy(objects: Objects, launch: CapturedLaunch): string {
  const footprint = footprintOf(objects, launch);
  const startOf = (range: Range | boolean | undefined) => (typeof range === 'object' ? range.from : '');
  return launch.arguments
    .map((_, i) => `${memoryArgument(objects, launch, i)?.offset} ${startOf(footprint?.rangeOf(i, 'write'))}`)
    .join();
}

/** `launches` are all those of one kernel. */
export function checkExtents(telling: Telling, launches: CapturedLaunch[]): void {
  const { objects } = telling;
  const parts = partsAmong(objects, launches);
  const seen = new Map<Footprint, Set<string>>();
  for (const launch of launches) {
    const footprint = footprintOf(objects, launch);
    if (!footprint) continue;
    const key = footprint.source.facts.parameters.map((_, i) => {
      const memory = memoryArgument(objects, launch, i);
      return [memory?.bytes ?? settingOf(objects, launch, i)?.size, memory?.flags];
    });
    const known = seen.get(footprint) ?? new Set();
    if (known.has(key.join())) continue;
    seen.set(footprint, known.add(key.join()));
    const isWhole = !parts.has(launch);
    const check = new LaunchCheck(telling, launch, footprint);
    const isShifted = isWhole && launch.offset.some((_, dimension) => check.checkOffset(dimension));
    footprint.source.facts.parameters.forEach((parameter, i) => {
      if (!isShifted) check.checkBounds(parameter, i);
      check.checkFlags(parameter, i);
    });
    if (isWhole) for (const dimension of [0, 1, 2]) check.checkCoverage(dimension);
  }
}
